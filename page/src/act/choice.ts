// What is known of a list that a page draws, while options are chosen in it.

import { nameOf } from "../aria/name";
import { childrenOf, matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { checkedOf, expandedOf, valueOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest } from "../dom";
import { describe } from "../identity";
import { listen } from "../listeners";
import { innermost } from "../locate";
import { nativeListBehind } from "../stand-in";
import { fold, hasWords } from "../wording";
import { chipSaying, labelOfChip, othersLike, pieceSaying, textAround } from "./display";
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
  textBefore: string;
  /** The labels of the options clicked, or found to be chosen. */
  picked: Map<string, Element>;
  /** Those among them that were chosen already. */
  standing: Set<string>;
  seen: Set<string>;
  /** In a list that takes several, the labels that were chosen when last seen. */
  chosen: Set<string>;
  /** It says so, or has been seen to. */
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
    textBefore: textAround(control),
    picked: new Map(),
    standing: new Set(),
    seen: new Set(),
    chosen: new Set(),
    released: new Set(),
    backing: backingFor(control, values),
  };
  return judge;
}

function judge(control: Element): Finding {
  const { picked, typed, chosen, backing } = current();
  for (const [label, option] of picked) {
    const showing = showingOf(control, label, option);
    const note = `${JSON.stringify(label)} was clicked, but ${describe(control)} does not show it as chosen`;
    if (showing !== "chosen")
      return { verdict: showing === "absent" && CHOOSERS.test(roleOf(control)) ? "unmet" : "unknown", note };
  }
  if (typed && typed === valueOf(control))
    return { verdict: "unknown", note: "the option was clicked, but its list stayed open" };
  if (chosen.size > 0 || backing) lookAtOptions();
  const [kept = unwantedChips().map(labelOfChip)[0]] = unwanted();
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

/** Whether the control presents the option as its choice. Words that were there before only "mention" it. */
function showingOf(control: Element, label: string, option: Element): "chosen" | "mentioned" | "absent" {
  const { backing, seen, textBefore, standing } = current();
  const chosenIf = (holds: unknown) => (holds ? "chosen" : "absent");
  if ([...(backing?.selectedOptions ?? [])].some((it) => labelOf(it) === label)) return "chosen";
  const isOpen = OPEN_LISTS.test(roleOf(control));
  const again = option.isConnected ? option : optionsOf(control).find((other) => labelOf(other) === label);
  // In a popup, `aria-selected` often means no more than highlighted.
  if (again && isChosen(again) && (isOpen || isMultiple(again))) return "chosen";
  if (isOpen) return "absent";
  const value = valueOf(control) ?? "";
  const firstLine = (option as HTMLElement).innerText?.trim().split("\n")[0] || label;
  const own = fold(value || ((control as HTMLElement).innerText ?? ""));
  if (own !== fold(label) && [...seen].some((other) => fold(other) === own)) return "absent";
  if (takesText(control) && value) return chosenIf(hasWords(value, firstLine) || hasWords(label, value));
  if (pieceSaying(control, label) || pieceSaying(control, firstLine)) return "chosen";
  const text = textAround(control, again?.parentElement);
  if (hasWords(text, firstLine)) {
    const isNew = takesText(control)
      ? count(text, firstLine) > count(textBefore, firstLine)
      : fold(text) !== fold(textBefore);
    return isNew || standing.has(label) ? "chosen" : "mentioned";
  }
  const start = takesText(control) ? "" : fold(text).replace(/ ?(…|\.{3})$/, "");
  const isCutShort = start !== fold(text) || hasWords(label, start);
  return chosenIf(start && isCutShort && fold(label).startsWith(start));
}

function count(text: string, part: string): number {
  return fold(text).split(fold(part)).length - 1;
}

/** The field that a person has typed in since an option was last clicked. */
let typedIn: EventTarget | undefined;
listen("input", (event) => (typedIn = event.composedPath()[0]));

/** Notes an option as wanted. False if it is chosen, and so must not be clicked: many lists would let go of it. */
export function pick(option: Element, label: string): boolean {
  const { control, picked, standing, textBefore } = current();
  picked.set(label, option);
  const isShown = takesText(control)
    ? typedIn !== control && (fold(valueOf(control) ?? "") === fold(label) || pieceSaying(control, label))
    : hasWords(textBefore, label);
  typedIn = undefined;
  const stands = isChosen(option) && (isMultiple(option) || OPEN_LISTS.test(roleOf(control)) || isShown);
  if (stands) standing.add(label);
  current().typed = takesText(control) && !stands && !isMultiple(option) ? valueOf(control) : undefined;
  return !stands;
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

/** A virtual list may keep a few options of no size for screen readers, and draw others with no role. */
function isStub(option: Element): boolean {
  const list = option.closest("[role=listbox]");
  return list?.clientHeight === 0 && list.clientWidth === 0 && getComputedStyle(list).overflow === "hidden";
}

function drawnFor(stub: Element): Element[] {
  const itemsIn = (holder: Element): Element[] => {
    const items = childrenOf(holder).filter((it) => it.textContent.trim() && isRendered(it));
    return items.length > 1 ? items : items[0] ? itemsIn(items[0]) : [holder];
  };
  const drawn = stub.closest("[role=listbox]")?.nextElementSibling;
  return drawn?.textContent.trim() && isRendered(drawn) ? itemsIn(drawn) : [];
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
  if (own.length > 0) return own.every(isStub) ? drawnFor(own[0] as Element) : own;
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
      made.takesSeveral ||= isMultiple(option);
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

/** The chips beside those of the options that were asked for. */
export function unwantedChips(): Element[] {
  const { control, picked } = current();
  const labels = [...picked.keys()];
  const [chip] = labels.flatMap((label) => chipSaying(control, label) ?? []);
  const isWanted = (other: Element) => labels.some((label) => fold(label) === fold(labelOfChip(other)));
  return chip ? othersLike(chip).filter((other) => !isWanted(other)) : [];
}
