// The states, value and other facts that a node gives about its element.

import { descriptionOf, hasAuthorName, nameOf } from "../aria/name";
import { perPass } from "../aria/pass";
import { checkedOf, statesOf, valueOf } from "../aria/state";
import { styleOf } from "../aria/styles";
import { squeeze, words } from "../aria/text";
import { isField } from "../dom";
import { frameIdOf } from "../frames";
import type { Context } from "./context";
import type { Kind } from "./kinds";
import { cleaned } from "./lines";
import { addState, type SeenNode } from "./node";
import { placementOf } from "./sight";

/** Their children give their content, so a name would repeat it. */
const HOLDERS = words("row cell gridcell columnheader rowheader tooltip listitem definition");
const SPECIAL_INPUTS = words("password file color date time month week datetime-local");

export function shownName(element: Element, { role, standsFor }: Kind): string {
  return HOLDERS.has(role) && !hasAuthorName(element) ? "" : cleaned(nameOf(standsFor ?? element)).trim();
}

export function describe(
  node: SeenNode,
  element: Element,
  kind: Kind,
  context: Context,
  reading: boolean,
): void {
  if (kind.control) node.control = true;
  if (kind.referable) node.referable = true;
  if (kind.referable || element.hasAttributes()) {
    const states = statesOf(
      kind.standsFor && checkedOf(kind.standsFor) !== undefined ? kind.standsFor : element,
    );
    if (states.length > 0) node.states = states;
    describeValue(node, element);
  }
  const description = kind.referable && descriptionOf(element);
  if (description) node.description = cleaned(description);
  for (const state of kind.states) addState(node, state);
  if (context.inert) addState(node, "inert");
  if (context.notice && !kind.control) node.notice = true;

  if (element instanceof HTMLMediaElement) addState(node, element.paused ? "paused" : "playing");
  else if (element instanceof HTMLLIElement && element.parentElement instanceof HTMLOListElement) {
    node.ordinal = ordinalsIn(element.parentElement).get(element);
  } else if (kind.role === "iframe") {
    const id = frameIdOf(element as HTMLIFrameElement);
    if (id === undefined) addState(node, "unreadable");
    else
      node.frame = {
        id,
        placement: placementOf(element as HTMLElement),
        background: context.ink.backgroundColor,
      };
  } else if (reading && element instanceof HTMLAnchorElement) node.url = element.href;
  else if (reading && element instanceof HTMLImageElement) node.url = element.currentSrc;

  if (context.sight.scroller === element && element.scrollTop !== 0) {
    const share = Math.abs(element.scrollTop) / Math.max(1, element.scrollHeight - element.clientHeight);
    addState(node, `scrolled=${Math.round(100 * share)}%`);
  }
}

function describeValue(node: SeenNode, element: Element): void {
  const mayHaveValue = node.control
    ? node.role !== "link" && node.role !== "button"
    : node.role === "meter" || node.role === "progressbar";
  const value = isField(element) || mayHaveValue ? valueOf(element) : undefined;
  if (value !== undefined) node.value = cleaned(value);
  if (!isField(element)) return;
  const placeholder = cleaned(squeeze(element.placeholder));
  if (placeholder && placeholder !== node.name && !value) node.placeholder = placeholder;
  if (SPECIAL_INPUTS.has(element.type)) addState(node, `type=${element.type}`);
}

const ordinalsIn = perPass((list: HTMLOListElement) => {
  const ordinals = new Map<Element, number>();
  if (styleOf(list).listStyleType === "none") return ordinals;
  const items = [...list.children]
    .filter((item) => item instanceof HTMLLIElement)
    .filter((item) => item.checkVisibility());
  let next = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
  for (const item of items) {
    if (item.hasAttribute("value")) next = item.value;
    ordinals.set(item, next);
    next += list.reversed ? -1 : 1;
  }
  return ordinals;
});
