// ARIA attributes, and the defaults that a custom element gives them through its `ElementInternals`.

import { perPass } from "./pass";

type Defaults = Record<string, unknown> | null;

let defaultsOf: ((element: Element) => Defaults) | undefined;

/** Call once the page has an element with internals. Other pages are spared the asking. */
export function readInternalsWith(ask: (element: Element) => unknown): void {
  defaultsOf = perPass((element) => (element.localName.includes("-") ? (ask(element) as Defaults) : null));
}

export function hasInternals(element: Element): boolean {
  return Boolean(defaultsOf?.(element));
}

export function ariaOf(element: Element, attribute: string): string | null {
  const value = element.getAttribute(attribute) ?? defaultsOf?.(element)?.[attribute];
  return typeof value === "string" ? value : null;
}
