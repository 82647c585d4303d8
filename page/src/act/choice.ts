// What is known of a list that a page draws, while options are chosen in it.

import { nameOf } from "../aria/name";
import { matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { checkedOf, expandedOf, valueOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatContains, flatParent } from "../dom";
import { describe } from "../identity";
import { innermost } from "../locate";
import { nativeListBehind } from "../stand-in";
import { fold, hasWords } from "../wording";
import { takesText } from "./fields";
import { labelOf, optionFor } from "./options";
import { type Finding, MET } from "./subject";

const OPTION_ROLES = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio|tab)$/;
export const CHOOSERS = /^(combobox|listbox|radiogroup)$/;
export const OPEN_LISTS = /^(listbox|radiogroup|menu|tree|tablist)$/;

interface Choice {
  control: Element;
  values: string[];
  /** What was on show before the list opened. */
  shownBefore: Set<Element>;
  /** The labels of the options clicked, or found to be chosen. */
  picked: Map<string, Element>;
  seen: Set<string>;
  /** In a list that takes several, the labels that were chosen when last seen. */
  chosen: Set<string>;
  /** It has been seen to, though it may not say so. */
  takesSeveral?: boolean;
  /** Those that have been clicked to let go of them. */
  released: Set<string>;
  /** The native list behind the control, which knows best what is chosen. */
  backing: HTMLSelectElement | undefined;
  /** What a text field held when its option was clicked, until the page is seen to respond. */
  typed?: string | undefined;
}

let choice: Choice | undefined;

export function current(): Choice {
  if (!choice) throw new Error("no list is in use");
  return choice;
}

/** Returns what judges the control afterwards. */
export function beginChoice(control: Element, values: string[]): (control: Element) => Finding {
  choice = {
    control,
    values,
    shownBefore: new Set(inOnePass(() => [...withRole(allElements()), ...values.flatMap(withText)])),
    picked: new Map(),
    seen: new Set(),
    chosen: new Set(),
    released: new Set(),
    backing: backingFor(control, values),
  };
  return judge;
}

function judge(control: Element): Finding {
  const { picked, typed, chosen, backing } = current();
  const [missing] = [...picked].find(([label, option]) => !shows(control, label, option)) ?? [];
  if (missing !== undefined) {
    const note = `${JSON.stringify(missing)} was clicked, but ${describe(control)} does not show it as chosen`;
    return { verdict: CHOOSERS.test(roleOf(control)) ? "unmet" : "unknown", note };
  }
  if (typed && typed === valueOf(control))
    return { verdict: "unknown", note: "the option was clicked, but its list stayed open" };
  if (chosen.size > 0 || backing) lookAtOptions();
  const [kept] = unwanted();
  return kept ? { verdict: "altered", note: `${JSON.stringify(kept)} is still chosen too` } : MET;
}

/** None where it lacks an option, as one that is filled from a server does. */
function backingFor(control: Element, values: string[]): HTMLSelectElement | undefined {
  const list = nativeListBehind(control);
  return list && values.every((value) => optionFor([...list.options], value)) ? list : undefined;
}

export function isChosen(option: Element): boolean {
  return option.getAttribute("aria-selected") === "true" || checkedOf(option) === true;
}

/** Whether the control presents the option as its choice: as its value, or as a chip or text beside its input. */
function shows(control: Element, label: string, option: Element): boolean {
  const { backing } = current();
  if ([...(backing?.selectedOptions ?? [])].some((it) => labelOf(it) === label)) return true;
  const isOpen = OPEN_LISTS.test(roleOf(control));
  const again = option.isConnected ? option : optionsOf(control).find((other) => labelOf(other) === label);
  // In a popup, `aria-selected` often means no more than highlighted.
  if (again && isChosen(again) && (isOpen || isMultiple(again))) return true;
  if (isOpen) return false;
  const value = valueOf(control) ?? "";
  const firstLine = (option as HTMLElement).innerText?.trim().split("\n")[0] || label;
  const isAnother = (text: string) =>
    fold(text) !== fold(label) && [...current().seen].some((other) => fold(other) === fold(text));
  if (isAnother(value || ((control as HTMLElement).innerText ?? ""))) return false;
  if (takesText(control) && value) return hasWords(value, firstLine) || hasWords(label, value);
  let around: Element | null = control;
  for (let levels = takesText(control) ? 4 : 1; around && levels > 0; levels--, around = flatParent(around)) {
    const list = again && flatContains(around, again) ? (again.parentElement?.innerText ?? "") : "";
    const text = ((around as HTMLElement).innerText ?? "").replace(list, "");
    const start = around === control ? fold(text).replace(/ ?(…|\.{3})$/, "") : "";
    const isCutShort = start !== fold(text) || hasWords(label, start);
    if (hasWords(text, firstLine) || (start && isCutShort && fold(label).startsWith(start))) return true;
  }
  return false;
}

export function isMultiple(option: Element): boolean {
  const isMarked = (above: Element) => above.getAttribute("aria-multiselectable") === "true";
  return current().takesSeveral || flatClosest(option, isMarked) !== null;
}

function withRole(elements: Element[]): Element[] {
  return elements.filter(
    (element) =>
      matches(element, "[role], input") &&
      OPTION_ROLES.test(roleOf(element)) &&
      (isRendered(element) || matches(element, "input")),
  );
}

export function withText(text: string): Element[] {
  const wanted = fold(text);
  // A style may draw a button's words.
  const textOf = (element: Element) =>
    element.textContent || (element.hasAttribute("role") ? nameOf(element) : "");
  return innermost(
    allElements().filter(
      (element) => element.childElementCount < 4 && fold(textOf(element)) === wanted && isRendered(element),
    ),
  );
}

/** The options on show: those that the control holds or names, or else those that have appeared. */
export function optionsOf(control: Element): Element[] {
  const scope = control.getRootNode() as Document;
  const named = [control, ...control.querySelectorAll("[aria-controls], [aria-owns]")]
    .flatMap((owner) =>
      `${owner.getAttribute("aria-controls")} ${owner.getAttribute("aria-owns")}`.split(/\s+/),
    )
    .flatMap((id) => scope.getElementById?.(id) ?? []);
  const own = withRole([control, ...named].flatMap((list) => allElements(list)));
  if (own.length > 0) return own;
  const isOpen = expandedOf(control) === true;
  const all = withRole(allElements()).filter((option) => !matches(option, "input"));
  const fresh = all.filter((option) => !current().shownBefore.has(option));
  return fresh.length === 0 && isOpen && named.length === 0
    ? all.filter((option) => roleOf(option) === "option")
    : fresh;
}

/** The options on show, from which this learns what the list has and what is chosen. */
export function lookAtOptions(): Element[] {
  const made = current();
  return inOnePass(() => {
    const options = optionsOf(made.control);
    for (const option of options) {
      made.seen.add(labelOf(option));
      if (isChosen(option) && isMultiple(option)) made.chosen.add(labelOf(option));
      else made.chosen.delete(labelOf(option));
    }
    const held = [...(made.backing?.selectedOptions ?? [])].filter(({ value }) => value !== "");
    if (made.backing) made.chosen = new Set(made.backing.multiple ? held.map(labelOf) : []);
    return options;
  });
}

/** The labels that are chosen and were not asked for. */
export function unwanted(): string[] {
  const { chosen, picked } = current();
  return [...chosen].filter((label) => !picked.has(label));
}
