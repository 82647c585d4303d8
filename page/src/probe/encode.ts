// Any value as JSON. What JSON lacks becomes `{__type, …}`, and so does each cut.

import {
  classOf,
  cut,
  getPrototypeOf,
  isArray,
  isError,
  isNode,
  keys,
  max,
  objectPrototype,
  quietly,
  String,
  stringify,
  unbind,
} from "./builtins";
import { detailsOf, type Holder, isHeldBy, preview } from "./preview";
import type { Limits } from "./protocol";

const MAX_LENGTH = 16_000_000;
const MAX_NODE_TEXT = 1000;
/** A line of a stack that names one of the page's scripts. */
const PAGE_FRAME = /^.*:\/\/.*$/gm;

const { iterator } = Symbol;
const toWellFormed = unbind(String.prototype.toWellFormed);
const dateToJson = unbind(Date.prototype.toJSON);

/** An element's record, as JSON. */
export type Describe = (element: Element) => string;

let lengthLeft = 0;
let limits: Limits;
let describe: Describe;

export function encode(value: unknown, given: Limits, describer: Describe): string {
  describe = describer;
  limits = given;
  lengthLeft = MAX_LENGTH;
  return encodeValue(value, undefined);
}

/** `{name, message, stack}` for whatever was thrown. */
export function encodeThrown(thrown: unknown): string {
  lengthLeft = MAX_LENGTH;
  const isObject = typeof thrown === "object" && thrown !== null;
  const members = quietly(() => isObject && isError(thrown) && errorMembers(thrown));
  return `{${members || `"name":"Uncaught","message":${text(preview(thrown))}`}}`;
}

function text(value: string): string {
  const kept = cut(value, max(lengthLeft, MAX_NODE_TEXT));
  lengthLeft -= kept.length;
  return stringify(toWellFormed(kept));
}

function typed(type: string, members = ""): string {
  return `{"__type":"${type}"${members && ","}${members}}`;
}

function encodeValue(value: unknown, outer: Holder | undefined): string {
  lengthLeft -= 16;
  switch (typeof value) {
    case "string":
      return text(value);
    case "boolean":
      return `${value}`;
    case "number":
      return value - value === 0 ? `${value}` : typed("number", `"value":"${value}"`);
    case "undefined":
      return typed("undefined");
    case "bigint":
    case "symbol":
      return typed(typeof value, `"value":${text(String(value))}`);
  }
  if (value === null) return "null";
  return reading(() => {
    if (typeof value === "function") return typed("function", `"name":${text(String(value.name))}`);
    if (isHeldBy(value as object, outer)) return typed("circular");
    return encodeObject({ value: value as object, outer, depth: outer ? outer.depth + 1 : 0 });
  });
}

function reading(read: () => string): string {
  try {
    return read();
  } catch (thrown) {
    return typed("unreadable", `"message":${text(preview(thrown))}`);
  }
}

function encodeObject(holder: Holder): string {
  const { value } = holder;
  const isPlain = isArray(value) || getPrototypeOf(value) === objectPrototype;
  const kind = isPlain ? "Object" : classOf(value);
  const special = isPlain ? undefined : encodeSpecial(holder, kind);
  if (special !== undefined) return special;
  if (holder.depth >= limits.depth) return typed("truncated", '"reason":"max-depth"');

  const record = value as Record<string | number, unknown>;
  const member = (key: string | number) => reading(() => encodeValue(record[key], holder));
  if (isArray(value)) return `[${entries(value.length, member, "")}]`;
  if (!isPlain && iterator in value) return encodeIterable(holder, kind);
  const names = keys(value);
  // The engine's objects, such as a rectangle or an event, keep their members on their prototypes.
  if (kind !== "Object" && kind !== "Storage" && names.length <= 1) {
    names.length = 0;
    for (const name in value) {
      if (quietly(() => typeof record[name]) !== "function") names[names.length] = name;
    }
  }
  const entry = (at: number) => `${text(names[at] as string)}:${member(names[at] as string)}`;
  return `{${entries(names.length, entry, '"__truncated":')}}`;
}

function encodeSpecial(holder: Holder, kind: string): string | undefined {
  const { value } = holder;
  if (isError(value)) return typed("error", errorMembers(value) + errorDetails(holder));
  if (isNode(value)) {
    if (value.nodeType === 1) {
      const record = describe(value as Element);
      lengthLeft -= record.length;
      return typed("element", `"value":${record}`);
    }
    const content = text(cut(value.textContent ?? "", MAX_NODE_TEXT));
    return typed("node", `"name":${text(value.nodeName)},"text":${content}`);
  }
  switch (kind) {
    case "Date":
      return typed("date", `"value":${stringify(dateToJson(value))}`);
    case "URL":
    case "String":
      return text(String(value));
    case "Boolean":
    case "Number":
      return encodeValue(value.valueOf(), holder);
    case "ArrayBuffer":
      return encodeValue(new Uint8Array(value as ArrayBuffer), holder.outer);
    case "RegExp":
      return typed("regexp", `"value":${text(String(value))}`);
    case "Promise":
      return typed("promise");
    case "Window":
      return typed("window");
  }
  return undefined;
}

function encodeIterable(holder: Holder, kind: string): string {
  const iterable = holder.value as Iterable<unknown> & { size?: number; length?: number };
  const items: unknown[] = [];
  // One past the limit shows that there is more, even of an endless generator.
  for (const item of iterable) {
    items[items.length] = item;
    if (items.length > limits.entries) break;
  }
  const size = iterable.size ?? iterable.length;
  const count = items.length > limits.entries && typeof size === "number" ? size : items.length;
  if ((kind !== "Map" && kind !== "Headers") || !haveDistinctNames(items as unknown[][])) {
    return `[${entries(count, (at) => encodeValue(items[at], holder), "")}]`;
  }
  const entry = (at: number) => {
    const pair = items[at] as [unknown, unknown];
    return `${text(preview(pair[0]))}:${encodeValue(pair[1], holder)}`;
  };
  return `{${entries(count, entry, '"__truncated":')}}`;
}

/** Keys such as 1 and "1" would become one member of an object. */
function haveDistinctNames(pairs: unknown[][]): boolean {
  const seen: Record<string, true> = { __proto__: null } as never;
  for (let at = 0; at < pairs.length; at++) {
    const name = preview(pairs[at]?.[0]);
    if (seen[name]) return false;
    seen[name] = true;
  }
  return true;
}

/** As many of `count` entries as the limits allow, then a mark after `markPrefix` for the rest. */
function entries(count: number, entry: (at: number) => string, markPrefix: string): string {
  let json = "";
  for (let at = 0; at < count; at++) {
    if (at > 0) json += ",";
    if (at === limits.entries || lengthLeft <= 0) {
      const reason = at === limits.entries ? "max-entries" : "max-size";
      return json + markPrefix + typed("truncated", `"reason":"${reason}","omitted":${count - at}`);
    }
    json += entry(at);
  }
  return json;
}

function errorMembers({ name, message, stack }: Error): string {
  const frames = typeof stack === "string" ? quietly(() => stack.match(PAGE_FRAME)?.join("\n")) : undefined;
  return `"name":${text(String(name))},"message":${text(String(message))}${frames ? `,"stack":${text(frames)}` : ""}`;
}

/** What a program has added to an error, such as its `cause` or a `status`. */
function errorDetails(holder: Holder): string {
  const error = holder.value as Record<string, unknown>;
  const names = holder.depth < limits.depth ? detailsOf(error) : [];
  let json = "";
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    json += `,${text(name)}:${reading(() => encodeValue(error[name], holder))}`;
  }
  return json;
}
