// Values as one readable line. It runs no getter or `toString` of the page's, which could change the page.

import {
  apply,
  classOf,
  cut,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  getter,
  isArray,
  isError,
  isNode,
  keys,
  quietly,
  String,
  stringify,
  unbind,
} from "./builtins";

const MAX_DEPTH = 4;
const MAX_ENTRIES = 50;
const MAX_VALUES = 400;
const MAX_NESTED_TEXT = 500;

const USUAL_ERROR_MEMBERS = " __type name message stack line column sourceURL ";

const ownNames = Object.getOwnPropertyNames;
const includes = unbind(String.prototype.includes);
const sourceOf = unbind(Function.prototype.toString);
const forEachOfMap = unbind(Map.prototype.forEach);
const forEachOfSet = unbind(Set.prototype.forEach);
const TEXT_FORMS: Record<string, ((value: object) => string) | null | undefined> = {
  __proto__: null,
  Date: unbind(Date.prototype.toISOString),
  RegExp: unbind(RegExp.prototype.toString),
  URLSearchParams: unbind(URLSearchParams.prototype.toString),
  URL: getter(URL.prototype, "href"),
};

/** The objects that hold the one being shown, innermost first. */
export interface Holder {
  value: object;
  outer: Holder | undefined;
  depth: number;
}

export function isHeldBy(value: object, holder: Holder | undefined): boolean {
  return holder !== undefined && (holder.value === value || isHeldBy(value, holder.outer));
}

let valuesLeft = 0;

export function preview(value: unknown): string {
  valuesLeft = MAX_VALUES;
  return typeof value === "string" ? value : show(value, undefined);
}

function show(value: unknown, outer: Holder | undefined): string {
  valuesLeft--;
  if (typeof value === "string") return stringify(cut(value, MAX_NESTED_TEXT));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${quietly(() => nameOf(value)) || "anonymous"}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (isHeldBy(value, outer)) return "[circular]";
  return quietly(() => showObject({ value, outer, depth: outer ? outer.depth + 1 : 0 })) ?? "[unreadable]";
}

function showObject(holder: Holder): string {
  const { value } = holder;
  const kind = classOf(value);
  const textForm = TEXT_FORMS[kind];
  if (textForm) return quietly(() => textForm(value)) ?? `Invalid ${kind}`;
  if (isError(value)) return showError(value, holder);
  if (kind !== "Object" && !isArray(value) && isNode(value)) return showNode(value);
  if (kind === "Window") return "Window";

  let text = "";
  let count = 0;
  let shown = 0;
  const hasRoom = () => holder.depth < MAX_DEPTH && shown < MAX_ENTRIES && valuesLeft > 0;
  const add = (entry: () => string) => {
    count++;
    if (hasRoom()) text += (shown++ > 0 ? ", " : "") + entry();
  };
  const member = (key: string | number) => {
    const property = getOwnPropertyDescriptor(value, key);
    return property?.get ? "[getter]" : show(property?.value, holder);
  };
  const rest = () => (count > shown ? `${shown > 0 ? ", " : ""}… ${count - shown} more` : "");

  const length = isArray(value) ? value.length : kind !== "Object" && builtInMember(value, "length");
  if (typeof length === "number" && kind !== "Storage" && (length === 0 || 0 in value || isArray(value))) {
    while (count < length && hasRoom()) add(() => member(count - 1));
    count = length;
    return `${isArray(value) ? "" : `${kind} `}[${text}${rest()}]`;
  }
  if (kind === "Map") {
    forEachOfMap(value, (item, key) => add(() => `${show(key, holder)} => ${show(item, holder)}`));
  } else if (kind === "Headers" || kind === "FormData") {
    // Their values are often credentials.
    for (const name of (value as Headers).keys()) add(() => name);
  } else if (kind === "Set") {
    forEachOfSet(value, (item) => add(() => show(item, holder)));
  } else if (kind !== "Object" && keys(value).length <= 1 && kind !== "Storage") {
    // The engine's objects, such as an event or a response, keep their members on their prototypes.
    for (const name in value) {
      const own = getOwnPropertyDescriptor(value, name)?.value;
      // Reading a body would start its stream.
      const held = own ?? (name === "body" ? undefined : builtInMember(value, name));
      const isTold =
        held !== undefined &&
        (own === held ||
          name === "detail" ||
          name === "data" ||
          typeof held !== "object" ||
          (held && isNode(held)));
      if (isTold) add(() => `${name}: ${show(held, holder)}`);
    }
  } else {
    const names = keys(value);
    for (let at = 0; at < names.length; at++) add(() => `${names[at]}: ${member(names[at] as string)}`);
  }
  const label = kind === "Object" ? classNameOf(value) : kind;
  return `${label && label !== "Object" ? `${label} ` : ""}{${text}${rest()}}`;
}

/** The names of an error's own members, beyond those that every error has. */
export function detailsOf(error: object): string[] {
  const [own, names] = [ownNames(error), [] as string[]];
  for (let at = 0; at < own.length && names.length < MAX_ENTRIES; at++) {
    if (!includes(USUAL_ERROR_MEMBERS, ` ${own[at]} `)) names[names.length] = own[at] as string;
  }
  return names;
}

function showError(error: Error, holder: Holder): string {
  const names = holder.depth < MAX_DEPTH ? detailsOf(error) : [];
  let [details, cause] = ["", ""];
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    const property = getOwnPropertyDescriptor(error, name);
    const shown = property?.get ? "[getter]" : show(property?.value, holder);
    if (name === "cause") cause = `, caused by ${shown}`;
    else details += `${details && ", "}${name}: ${shown}`;
  }
  return `${error.name}: ${error.message}${details && ` {${details}}`}${cause}`;
}

/** What the engine's own getter gives, if the member is one. */
function builtInMember(value: object, name: string): unknown {
  for (let owner: object | null = value; owner; owner = getPrototypeOf(owner)) {
    const property = getOwnPropertyDescriptor(owner, name);
    const read = property?.get;
    if (read)
      return includes(sourceOf(read), "[native code]") ? quietly(() => apply(read, value, [])) : undefined;
    if (property) break;
  }
  return undefined;
}

function showNode(node: Node): string {
  const { localName, id, className } = node as Element;
  if (!localName) return node.nodeName;
  const classes = typeof className === "string" && className ? ` class="${className}"` : "";
  return `<${localName}${id ? ` id="${id}"` : ""}${classes}>`;
}

function classNameOf(value: object): string {
  const maker = getOwnPropertyDescriptor(getPrototypeOf(value) ?? value, "constructor")?.value;
  return typeof maker === "function" ? nameOf(maker) : "";
}

function nameOf(callable: object): string {
  const name = getOwnPropertyDescriptor(callable, "name")?.value;
  return typeof name === "string" ? name : "";
}
