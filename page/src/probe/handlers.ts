// Tells the agent which elements the page's scripts listen to for a press. No other world can see that.

import { defineProperty, getOwnPropertyDescriptor, hook, quietly, unbind } from "./builtins";
import { sendHandled } from "./port";
import { PRESSES } from "./protocol";

/** An element that hears this many types of event is a framework's root, which hears them for others. */
const TYPES_OF_A_ROOT = 25;

const { Element, Set } = globalThis;
const add = unbind(Set.prototype.add);
const remove = unbind(Set.prototype.delete);
const has = unbind(Set.prototype.has);
const pressTypes = new Set<unknown>(PRESSES);

interface Heard {
  /** By type of event. Only those for presses are kept. */
  listeners: Record<string, Set<unknown> | null>;
  types: number;
  presses: number;
}

const records = new WeakMap<Element, Heard>();
const [recordOf, setRecord] = [records.get.bind(records), records.set.bind(records)];

function isHandled({ types, presses }: Heard): boolean {
  return presses > 0 && types < TYPES_OF_A_ROOT;
}

function note(target: unknown, type: unknown, listener: unknown, isAdded: boolean): void {
  if (!(target instanceof Element) || typeof type !== "string" || !listener) return;
  let heard = recordOf(target);
  if (!heard) {
    heard = { listeners: { __proto__: null } as never, types: 0, presses: 0 };
    setRecord(target, heard);
  }
  const was = isHandled(heard);
  let listeners = heard.listeners[type];
  if (listeners === undefined) {
    listeners = heard.listeners[type] = has(pressTypes, type) ? new Set() : null;
    heard.types++;
  }
  if (listeners && has(listeners, listener) !== isAdded) {
    (isAdded ? add : remove)(listeners, listener);
    heard.presses += isAdded ? 1 : -1;
  }
  if (isHandled(heard) !== was) sendHandled(target, !was);
}

export function hears(element: Element, type: "keyup" | "input"): boolean {
  const handler = (element as HTMLElement)[`on${type}`];
  return typeof handler === "function" || recordOf(element)?.listeners[type] !== undefined;
}

export function hookHandlers(): void {
  for (const name of ["addEventListener", "removeEventListener"] as const) {
    hook(EventTarget.prototype, name, (native, self, args) => {
      quietly(() => note(self, args[0], args[1], name === "addEventListener"));
      return native();
    });
  }
  // React, which listens at its root, also sets `onclick` on each element that has an `onClick`.
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const type of PRESSES) {
      const property = getOwnPropertyDescriptor(prototype, `on${type}`) as PropertyDescriptor;
      hook(property, "set", (native, self, args) => {
        quietly(() => note(self, type, property, typeof args[0] === "function"));
        return native();
      });
      defineProperty(prototype, `on${type}`, property);
    }
  }
}
