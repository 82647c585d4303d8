// Choosing options, in native lists and in those that a page draws.

import { nameOf } from "../aria/name";
import { matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { checkedOf, expandedOf, valueOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatContains, flatParent, focusedElement } from "../dom";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { innermost } from "../locate";
import { nativeListBehind, standInFor } from "../stand-in";
import { fold, hasWords } from "../wording";
import { notShutOut } from "./keyboard";
import { labelOf, noSuchOption, optionFor, prepareNative } from "./options";
import { enabled, preflight, visible } from "./preflight";
import { scrollerAround } from "./scroll";
import { type Aimed, hold, MET, setGoal, turnTo } from "./subject";
import { takesText } from "./text";

const OPTION_ROLES = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio|tab)$/;
const OPEN_LISTS = /^(listbox|radiogroup|menu|tree|tablist)$/;

/** Core's `List`. */
interface List {
  kind: "native" | "suggesting" | "drawn";
  /** What a field that filters its options holds. */
  text?: string | undefined;
}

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

function current(): Choice {
  if (!choice) throw new Error("no list is in use");
  return choice;
}

function isList(element: Element): boolean {
  return (
    /^(combobox|listbox|radiogroup)$/.test(roleOf(element)) ||
    matches(element, "[aria-haspopup]:not([aria-haspopup=false])")
  );
}

/** Without `values`, the target is an option of a native list. */
export function prepareSelect(request: Aimed & { values: string[] | null }): List {
  const found = hold(request, { fits: isList });
  const inner = isList(found) ? [] : allElements(found).filter((it) => isList(it) && isRendered(it));
  const meant =
    found.closest("select") ??
    found.closest("label")?.control ??
    (inner.length === 1 ? inner[0] : undefined) ??
    found;
  const control = (request.values && !request.force && standInFor(meant)) || meant;
  const values = request.values ?? [];
  turnTo(control);
  preflight(control, request.force ? [enabled] : [visible, enabled]);
  if (control instanceof HTMLSelectElement) {
    if (!request.force) preflight(control, [notShutOut]);
    prepareNative(control, request.values ?? [found as HTMLOptionElement]);
    return { kind: "native" };
  }
  if (control instanceof HTMLInputElement && control.list) return { kind: "suggesting" };
  const mayOpen = isList(control) || OPEN_LISTS.test(roleOf(control)) || expandedOf(control) !== undefined;
  // A click to find out could submit or delete something.
  if (
    !mayOpen &&
    (/^(link|button|checkbox|radio|switch|heading|tab|option|menuitem\w*)$/.test(roleOf(control)) ||
      values.length === 0)
  ) {
    throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(control)} has no options`, {
      suggestion: "If it opens a list, click it and then click the option.",
    });
  }
  const shownBefore = new Set(inOnePass(() => [...withRole(allElements()), ...values.flatMap(withText)]));
  const backing = backingFor(control, values);
  const made: Choice = {
    control,
    values,
    shownBefore,
    picked: new Map(),
    seen: new Set(),
    chosen: new Set(),
    released: new Set(),
    backing,
  };
  choice = made;
  setGoal(control, (it) => {
    const missing = [...made.picked].find(([label, option]) => !shows(it, label, option));
    if (!missing && made.typed && made.typed === valueOf(it))
      return { verdict: "unknown", note: "the option was clicked, but its list stayed open" };
    if (made.chosen.size > 0 || backing) lookAtOptions();
    const [kept] = unwantedIn(made);
    if (!missing && kept) return { verdict: "altered", note: `${JSON.stringify(kept)} is still chosen too` };
    if (!missing) return MET;
    const note = `${JSON.stringify(missing[0])} was clicked, but ${describe(it)} does not show it as chosen`;
    return { verdict: /^(combobox|listbox|radiogroup)$/.test(roleOf(it)) ? "unmet" : "unknown", note };
  });
  return {
    kind: "drawn",
    text: matches(control, ":read-write") && takesText(control) ? valueOf(control) : undefined,
  };
}

/** None where it lacks an option, as one that is filled from a server does. */
function backingFor(control: Element, values: string[]): HTMLSelectElement | undefined {
  const list = nativeListBehind(control);
  return list && values.every((value) => optionFor([...list.options], value)) ? list : undefined;
}

function heldBy(backing: HTMLSelectElement): string[] {
  return [...backing.selectedOptions].filter(({ value }) => value !== "").map(labelOf);
}

function isChosen(option: Element): boolean {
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

function isMultiple(option: Element): boolean {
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

function withText(text: string): Element[] {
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
function optionsOf(control: Element): Element[] {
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

/** Makes the control the subject, and says whether its options are on show. */
export function isListOpen(): boolean {
  const { control } = current();
  turnTo(control);
  return (
    inOnePass(() => expandedOf(control) ?? optionsOf(control).length > 0) || OPEN_LISTS.test(roleOf(control))
  );
}

/** Makes the option the subject, paging through a list that draws only what is in view. False if it is chosen. */
export async function findOption(request: { value: string }): Promise<boolean> {
  const { control, seen, picked, shownBefore, backing } = current();
  const native = backing && optionFor([...backing.options], request.value);
  const value = native ? labelOf(native) : request.value;
  if (native?.selected && backing?.multiple) {
    picked.set(value, native);
    return false;
  }
  let scroller: Element | undefined;
  for (let pages = 0; pages < 200; pages++) {
    const options = lookAtOptions();
    const plain = () => withText(value).filter((element) => !shownBefore.has(element) && element !== control);
    const option = inOnePass(() => optionFor(options.length > 0 ? options : plain(), value));
    if (option) {
      turnTo(option);
      picked.set(labelOf(native ?? option), option);
      current().typed = takesText(control) && !isMultiple(option) ? valueOf(control) : undefined;
      return (
        native !== undefined ||
        !(isChosen(option) && (isMultiple(option) || OPEN_LISTS.test(roleOf(control))))
      );
    }
    scroller ??= options[0] && scrollerAround(options[0], "y");
    const drawn = options.reduce((height, it) => height + it.getBoundingClientRect().height, 0);
    if (!scroller || scroller === document.scrollingElement || drawn > 0.7 * scroller.scrollHeight) break;
    const before = pages === 0 ? -1 : scroller.scrollTop;
    scroller.scrollTo({
      top: pages === 0 ? 0 : before + Math.max(scroller.clientHeight, 0.5 * drawn),
      behavior: "instant",
    });
    if (scroller.scrollTop === before) break;
    await nextFrame();
  }
  turnTo(control);
  throw noSuchOption(control, value, [...seen]);
}

function lookAtOptions(): Element[] {
  const made = current();
  return inOnePass(() => {
    const options = optionsOf(made.control);
    for (const option of options) {
      made.seen.add(labelOf(option));
      if (isChosen(option) && isMultiple(option)) made.chosen.add(labelOf(option));
      else made.chosen.delete(labelOf(option));
    }
    if (made.backing) made.chosen = new Set(made.backing.multiple ? heldBy(made.backing) : []);
    return options;
  });
}

function unwantedIn({ chosen, picked }: Choice): string[] {
  return [...chosen].filter((label) => !picked.has(label));
}

/** Core's `Surplus`. An option that is chosen but not wanted becomes the subject. */
export function findSurplus(): "option" | "out_of_sight" | "none" {
  const { control, released, seen, values } = current();
  current().takesSeveral ||= expandedOf(control) === true && optionsOf(control).filter(isChosen).length > 1;
  const options = lookAtOptions();
  if (values.length === 0 && options[0] && !isMultiple(options[0])) {
    throw new AgentError("INVALID_ARGS", `${describe(control)} takes exactly one value`);
  }
  const unwanted = unwantedIn(current());
  const surplus = options.find((it) => unwanted.includes(labelOf(it)) && !released.has(labelOf(it)));
  if (surplus) {
    released.add(labelOf(surplus));
    turnTo(surplus);
    return "option";
  }
  const isUnread = unwanted.length > 0 || (values.length === 0 && seen.size === 0);
  return options.length === 0 && isUnread ? "out_of_sight" : "none";
}

/** Whether Escape would close this list, and not the dialog around it. */
export function isLeftOpen(): boolean {
  const { control } = current();
  const isPopup = !OPEN_LISTS.test(roleOf(control)) && expandedOf(control) !== false;
  const isOpen = isPopup && inOnePass(() => expandedOf(control) === true || optionsOf(control).length > 0);
  if (!isOpen) current().typed = undefined;
  return isOpen && focusedElement() !== null;
}
