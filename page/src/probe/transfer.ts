// The engine ignores the effects of a `DataTransfer` that a script has made, so the page's wrapper keeps them.

import { defineProperty, listenTo, stringify } from "./builtins";
import { port, send } from "./port";
import { type Effects, TRANSFER } from "./protocol";

/** Held, since the engine may drop a wrapper and make another. */
let latest: DataTransfer | undefined;

export function keepEffects(): void {
  listenTo(port, TRANSFER, (event) => {
    const data = (event as DragEvent).dataTransfer as DataTransfer;
    if (data !== latest) setOn(data, { effectAllowed: "uninitialized", dropEffect: "none" });
    latest = data;
  });
}

export function reportEffects(changes: Partial<Effects>): void {
  if (!latest) return;
  setOn(latest, { effectAllowed: latest.effectAllowed, dropEffect: latest.dropEffect, ...changes });
  send({ type: "answer", json: stringify([`${latest.effectAllowed}`, `${latest.dropEffect}`]) });
}

function setOn(data: DataTransfer, effects: Effects): void {
  for (const name of ["effectAllowed", "dropEffect"] as const) {
    defineProperty(data, name, { value: effects[name], writable: true, configurable: true });
  }
}
