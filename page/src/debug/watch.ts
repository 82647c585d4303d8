// The listeners and the mutation watcher that a caller has asked for.

import { matches } from "../aria/native";
import { isSecret, MASK, maskCardNumbers } from "../aria/state";
import { flatContains, flatParent, shadowRootsIn } from "../dom";
import { selectAll } from "../locate";
import { cut } from "../probe/builtins";
import type { Capture } from "../probe/protocol";
import { recordOf } from "./element";
import { setCapture } from "./probe-line";
import { report, shortUrl, throttleOf } from "./report";

const MAX_RECORDS = 100;
const MAX_NODES = 20;
const MAX_TEXT = 1000;
/** Of one mutation event's records, as JSON. */
const MAX_LENGTH = 100_000;
/** What a mutation event costs, in small events. */
const MUTATION_WEIGHT = 10;

/** Core's `Listener`. */
interface Listener {
  id: string;
  selector: string;
  event: string;
  capture: boolean;
  debounce_ms: number;
}

/** Core's `Watch`. */
export interface Watch {
  instrumentation: Capture & { mutations: boolean; mutation_selector: string | null };
  listeners: Listener[];
}

const domEvents = throttleOf("listener events");
const mutationEvents = throttleOf("mutation events");
let ending = new AbortController();

/** Fails for a bad selector. */
export function checkWatch({ instrumentation, listeners }: Watch): void {
  selectAll(instrumentation.mutation_selector ?? ":root");
  for (const { selector } of listeners) selectAll(selector);
}

/** Replaces what is watched. */
export function setWatch({ instrumentation, listeners }: Watch): void {
  const { mutations, mutation_selector: root } = instrumentation;
  ending.abort();
  ending = new AbortController();
  setCapture(instrumentation);
  for (const listener of listeners) delegate(listener, ending.signal);
  if (mutations) observe(root, ending.signal);
}

function delegate({ id, selector, event: type, capture, debounce_ms }: Listener, signal: AbortSignal): void {
  let quietUntil = 0;
  const hear = (event: Event) => {
    const isOfPage = event.target === document && type.startsWith("scroll");
    const path = (isOfPage ? [document.body, document.documentElement] : event.composedPath()).filter(
      (node) => node instanceof Element,
    );
    const target = path.find((element) => matches(element, selector));
    if (!target || performance.now() < quietUntil || !domEvents.admits()) return;
    quietUntil = performance.now() + debounce_ms;
    const data = dataOf(event, path.some(isSecret));
    const payload = {
      listener_id: id,
      event: type,
      url: shortUrl(location.href),
      target: recordOf(target),
      data,
    };
    report({ about: "event", of: "dom", payload });
  };
  const options = { capture, signal, passive: true };
  // An element's `load` never reaches the window, and the engine makes no `mouseenter` for a listener there.
  if (capture) addEventListener(type, hear, options);
  document.addEventListener(type, (event) => (!capture || type === "load") && hear(event), options);
  // Such events as `change` stay in their shadow tree.
  const hearInside = (event: Event) => event.composed || hear(event);
  onShadowRoots((root) => root.addEventListener(type, hearInside, options), signal);
}

/** Those that are there now, and those that input enters later: nothing reports a new one. */
function onShadowRoots(meet: (root: ShadowRoot) => void, signal: AbortSignal): void {
  const enter = (event: Event) => {
    for (const node of event.composedPath()) if (node instanceof ShadowRoot) meet(node);
  };
  for (const type of ["focusin", "pointerover", "pointerdown", "input"])
    addEventListener(type, enter, { capture: true, signal });
  const meetAll = () => shadowRootsIn(document).forEach(meet);
  addEventListener("load", meetAll, { signal });
  meetAll();
}

function dataOf(event: Event, isOfSecret: boolean): object {
  const { key, code, button, clientX, clientY, inputType, data, isTrusted, defaultPrevented } =
    event as Partial<KeyboardEvent & MouseEvent & InputEvent>;
  const shown = (text: unknown) =>
    typeof text !== "string" ? undefined : isOfSecret ? MASK : cut(maskCardNumbers(text), MAX_TEXT);
  const isCommand = key === "Enter" || key === "Tab" || key === "Escape";
  const keys = isCommand ? { key, code } : { key: shown(key), code: shown(code) };
  return { ...keys, button, clientX, clientY, inputType, data: shown(data), isTrusted, defaultPrevented };
}

function observe(selector: string | null, signal: AbortSignal): void {
  const holdsRoot = (node: Node) =>
    node instanceof Element && selector !== null && (matches(node, selector) || node.querySelector(selector));
  // The root is looked up each time, since the page may add or replace it.
  const observer = new MutationObserver((records) => {
    for (const tree of trees) if (!tree.isConnected) trees.delete(tree);
    const root = selector === null ? null : firstMatch(selector);
    const isInside = (node: Node) =>
      selector === null || (root && flatContains(root, node instanceof Element ? node : flatParent(node)));
    const wanted = records.filter(
      ({ target, addedNodes, removedNodes }) =>
        isInside(target) || [...addedNodes, ...removedNodes].some(holdsRoot),
    );
    for (const { addedNodes } of records) {
      for (const node of addedNodes) if (node instanceof Element) shadowRootsIn(node).forEach(watch);
    }
    if (wanted.length > 0 && mutationEvents.admits(MUTATION_WEIGHT)) reportMutations(wanted);
  });
  const trees = new Set<Document | ShadowRoot>();
  const watch = (tree: Document | ShadowRoot) => {
    if (trees.has(tree)) return;
    trees.add(tree);
    observer.observe(tree, {
      subtree: true,
      childList: true,
      attributeOldValue: true,
      characterDataOldValue: true,
    });
  };
  const firstMatch = (css: string) => {
    for (const tree of trees) {
      const found = tree.querySelector(css);
      if (found) return found;
    }
    return null;
  };
  const start = () => {
    watch(document);
    onShadowRoots(watch, signal);
  };
  signal.addEventListener("abort", () => observer.disconnect());
  // What the parser adds is the page, not a change to it.
  if (document.readyState === "loading")
    document.addEventListener("readystatechange", start, { signal, once: true });
  else start();
}

function reportMutations(all: MutationRecord[]): void {
  let length = 0;
  let truncated = false;
  /** The first `limit` items, while the event has room. */
  const some = <T>(items: Iterable<T>, limit: number, describe: (item: T) => object) => {
    const kept: object[] = [];
    for (const item of items) {
      const isFull = kept.length === limit || length > MAX_LENGTH;
      truncated ||= isFull;
      if (isFull) break;
      kept.push(describe(item));
    }
    return kept;
  };
  const describe = (node: Node) => {
    const text = () => cut(maskCardNumbers(node.textContent ?? ""), MAX_TEXT);
    const record = node instanceof Element ? recordOf(node) : { node_type: node.nodeType, text: text() };
    length += JSON.stringify(record).length;
    return record;
  };
  const records = some(
    all,
    MAX_RECORDS,
    ({ type, target, attributeName, oldValue, addedNodes, removedNodes }) => {
      const element = target instanceof Element ? target : flatParent(target);
      const isHidden = element && isSecret(element) && attributeName !== "type" && attributeName !== "class";
      return {
        type,
        target: element && describe(element),
        attribute_name: attributeName,
        old_value: oldValue && (isHidden ? MASK : cut(maskCardNumbers(oldValue), MAX_TEXT)),
        added: some(addedNodes, MAX_NODES, describe),
        removed: some(removedNodes, MAX_NODES, describe),
      };
    },
  );
  report({ about: "event", of: "mutation", payload: { url: shortUrl(location.href), truncated, records } });
}
