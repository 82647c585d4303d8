// The data of HTML drag and drop, and the effect that source and destination agree on.

import { askAboutTransfer } from "../debug/probe-line";
import type { Effect } from "../probe/protocol";

/** What goes from one frame to another. */
export interface Cargo {
  items: [type: string, data: string][];
  allowed: string;
}

export function cargoOf(data: DataTransfer): Cargo {
  return {
    items: data.types.map((type) => [type, data.getData(type)]),
    allowed: askAboutTransfer(data, {}).effectAllowed,
  };
}

export function transferOf({ items, allowed }: Cargo): DataTransfer {
  const data = new DataTransfer();
  for (const [type, text] of items) data.setData(type, text);
  askAboutTransfer(data, { effectAllowed: allowed });
  return data;
}

function allowsAny(allowed: string): boolean {
  return allowed === "all" || allowed === "uninitialized";
}

function allows(allowed: string, effect: Effect): boolean {
  return effect !== "none" && (allowsAny(allowed) || allowed.toLowerCase().includes(effect));
}

/** Sets the effect that a destination gets unless it chooses one. */
export function proposeEffect(data: DataTransfer): void {
  const allowed = askAboutTransfer(data, {}).effectAllowed;
  const order = allowsAny(allowed) ? (["copy"] as const) : (["move", "link", "copy"] as const);
  askAboutTransfer(data, { dropEffect: order.find((effect) => allows(allowed, effect)) ?? "none" });
}

export function hasAgreedEffect(data: DataTransfer): boolean {
  const { effectAllowed, dropEffect } = askAboutTransfer(data, {});
  return allows(effectAllowed, dropEffect);
}

/** Sets the effect that the source hears of at the end. */
export function concludeEffect(data: DataTransfer, isDropped: boolean): void {
  if (!isDropped) askAboutTransfer(data, { dropEffect: "none" });
  else if (!hasAgreedEffect(data)) proposeEffect(data);
}
