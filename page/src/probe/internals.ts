// A custom element may state its role and states through an object that only its own code holds.

import { hook, quietly } from "./builtins";
import { send } from "./port";

const STATED = [
  "Checked",
  "Disabled",
  "Expanded",
  "Label",
  "Pressed",
  "Selected",
  "ValueNow",
  "ValueText",
] as const;

const attached = new WeakMap<object, ElementInternals>();
const [keep, internalsOf] = [attached.set.bind(attached), attached.get.bind(attached)];
let isAnnounced = false;

export function hookInternals(): void {
  hook(HTMLElement.prototype, "attachInternals", (native, element) => {
    const internals = native() as ElementInternals;
    keep(element as object, internals);
    if (!isAnnounced) quietly(() => send({ type: "internals" }));
    isAnnounced = true;
    return internals;
  });
}

/** By the name of the attribute that would override each. */
export function defaultsOf(element: Element): Record<string, string | null> | null {
  const internals = internalsOf(element);
  if (!internals) return null;
  const defaults: Record<string, string | null> = { role: internals.role };
  for (const name of STATED) defaults[`aria-${name.toLowerCase()}`] = internals[`aria${name}`];
  return defaults;
}
