// A widget often keeps a native list behind it, only to hold its value for the form.

import { isRendered } from "./aria/visibility";

const DRAWN_LIST = "[role=combobox], [role=listbox]";

function isOutOfUse(select: HTMLSelectElement): boolean {
  if (select.tabIndex >= 0) return false;
  const { pointerEvents, clip, clipPath } = getComputedStyle(select);
  return pointerEvents === "none" || clip !== "auto" || clipPath !== "none" || select.offsetHeight <= 1;
}

/** The list that a person uses in place of this one, which they can neither click nor tab to. */
export function standInFor(select: Element): Element | undefined {
  if (!(select instanceof HTMLSelectElement) || !isOutOfUse(select)) return undefined;
  const next = select.nextElementSibling;
  // It may just as well belong to the list before it.
  const following = next && !select.previousElementSibling?.matches(DRAWN_LIST);
  const candidates = [
    select.parentElement?.closest(DRAWN_LIST),
    ...(following ? [next, ...next.querySelectorAll(DRAWN_LIST)] : []),
  ];
  return candidates.find((it) => it?.matches(DRAWN_LIST) && isRendered(it)) ?? undefined;
}

export function nativeListBehind(control: Element): HTMLSelectElement | undefined {
  const lists = (control.getRootNode() as ParentNode).querySelectorAll<HTMLSelectElement>("select[tabindex]");
  const inner = control.querySelector("select");
  return inner && !isRendered(inner) ? inner : [...lists].find((select) => standInFor(select) === control);
}
