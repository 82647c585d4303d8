// Picking a command's element, and outlining the selected one.

import { idOf } from "../elements";
import { describe, identityOf } from "../identity";
import { ambiguous, type Query, resolve, selectAll, selectByXPath } from "../locate";
import { ownWordsOf } from "../row/record";
import type { OnElement } from "./reply";

/** An animation draws it, so the page's DOM stays as it is. */
let outline: Animation | undefined;

export function drawOutline(element?: Element): void {
  outline?.cancel();
  const look = { outline: "2px solid #e5007d", outlineOffset: "-1px" };
  outline =
    element && new Animation(new KeyframeEffect(element, [look, look], { duration: 1, fill: "both" }));
  outline?.pause();
}

export function withoutOutline<T>(read: () => T): T {
  outline?.cancel();
  try {
    return read();
  } finally {
    outline?.pause();
  }
}

function matchesOf(target: Query): Element[] {
  if (target.by === "css") return selectAll(target.css);
  return target.by === "xpath" ? selectByXPath(target.xpath) : [resolve(target)];
}

export const selectionMethods = {
  /** The first match, shown or not. With `only`, there must be no other. */
  firstMatch: ({ target, only }: OnElement & { only: boolean }) => {
    const found = matchesOf(target);
    const first = found[0] ?? resolve(target);
    if (only && found.length > 1) throw ambiguous(`${found.length} elements match`, found);
    return { id: idOf(first), count: found.length };
  },
  /** For a person who is asked about it. */
  introduce: ({ target }: OnElement) => {
    const element = resolve(target);
    const identity = identityOf(element);
    const row = identity.row || (identity.name ? "" : ownWordsOf(element));
    return { identity: { ...identity, row }, description: describe(element) };
  },
  clearOutline: () => drawOutline(),
};
