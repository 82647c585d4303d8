// What only the page's own world knows of an element, through the probe.

import { matches } from "../aria/native";
import { isSecret, MASK, maskCardNumbers } from "../aria/state";
import { askProbe } from "../debug/probe-line";
import { flatClosest } from "../dom";
import { AgentError } from "../errors";
import { resolve } from "../locate";
import type { Component } from "../probe/component";
import type { OnElement, Reply } from "./reply";

/** An app's root is among a page's first elements. */
const SAMPLE = 1000;

/** Production builds of these leave marks only in the markup. */
const MARKS = [
  ["Angular", "[ng-version]"],
  ["Svelte", "[class^=svelte-], [class*=' svelte-']"],
] as const;

export function componentOf(element: Element): Component | null {
  const known = askProbe("component", element) as Component | null;
  const isMarked = (css: string) => flatClosest(element, (it) => matches(it, css));
  const [name] = known ? [] : (MARKS.find(([, css]) => isMarked(css)) ?? []);
  return name ? { name, component: null } : known;
}

export function frameworkOfPage(): string | null {
  for (const element of [...document.querySelectorAll("body, body *")].slice(0, SAMPLE)) {
    const found = askProbe("component", element) as Component | null;
    if (found) return found.name;
  }
  return MARKS.find(([, css]) => document.querySelector(css))?.[0] ?? null;
}

export function ownProperties({ target }: OnElement): Reply {
  const element = resolve(target);
  const properties = askProbe("properties", element);
  if (!properties) throw new AgentError("ACTION_NOT_SUPPORTED", "this document runs no scripts");
  // Frameworks keep a copy of what was typed on the field.
  const shown = (value: unknown) =>
    typeof value !== "string" || !value ? value : isSecret(element) ? MASK : maskCardNumbers(value);
  return {
    result: Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, shown(value)])),
  };
}
