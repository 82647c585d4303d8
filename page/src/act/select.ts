// Choosing options, in native lists and in those that a page draws.

import { matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { expandedOf, valueOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatParent, focusedElement } from "../dom";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { standInFor } from "../stand-in";
import { fold } from "../wording";
import {
  beginChoice,
  CHOOSERS,
  current,
  isChosen,
  isMultiple,
  lookAtOptions,
  OPEN_LISTS,
  optionsOf,
  pick,
  unwanted,
  unwantedChips,
  withText,
} from "./choice";
import { chipSaying, labelOfChip, liesInField, removerOf } from "./display";
import { takesText } from "./fields";
import { notShutOut } from "./keyboard";
import { labelOf, needsOneValue, noSuchOption, optionFor, prepareNative } from "./options";
import { enabled, preflight, visible } from "./preflight";
import { scrollerAround } from "./scroll";
import { type Aimed, hold, setGoal, turnTo } from "./subject";

/** Core's `List`. */
interface List {
  kind: "native" | "suggesting" | "drawn";
  /** What a field that filters its options holds. */
  text?: string | undefined;
}

function isList(element: Element): boolean {
  return CHOOSERS.test(roleOf(element)) || matches(element, "[aria-haspopup]:not([aria-haspopup=false])");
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
  setGoal(control, beginChoice(control, values));
  return {
    kind: "drawn",
    text: matches(control, ":read-write") && takesText(control) ? valueOf(control) : undefined,
  };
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
      return pick(option, labelOf(native ?? option)) || native !== undefined;
    }
    scroller ??= options[0] && scrollerOfList(options[0]);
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
  // A list with chips may no longer offer what is chosen.
  const chip = chipSaying(control, value);
  if (!chip || !liesInField(chip, control)) throw noSuchOption(control, value, [...seen]);
  picked.set(value, chip);
  return false;
}

/** A virtual list may hide its overflow, and follow the wheel by script. */
function scrollerOfList(option: Element): Element | undefined {
  const crops = (above: Element) =>
    getComputedStyle(above).overflowY === "hidden" && above.scrollHeight > 2 * above.clientHeight;
  const scroller = scrollerAround(option, "y");
  const cropper = flatClosest(flatParent(option), (above) => above === scroller || crops(above));
  return cropper && cropper !== document.body ? cropper : scroller;
}

/** Core's `Surplus`. An option that is chosen but not wanted becomes the subject. */
export function findSurplus(): "option" | "out_of_sight" | "none" {
  const { control, released, seen, values } = current();
  current().takesSeveral ||= expandedOf(control) !== false && optionsOf(control).filter(isChosen).length > 1;
  const options = lookAtOptions();
  if (values.length === 0 && options[0] && !isMultiple(options[0])) throw needsOneValue(control);
  const labels = unwanted();
  const surplus = options.find((it) => labels.includes(labelOf(it)) && !released.has(fold(labelOf(it))));
  if (surplus) {
    released.add(fold(labelOf(surplus)));
    turnTo(surplus);
    return "option";
  }
  // Beside any other list they may be records, which their buttons would delete.
  const chip =
    current().takesSeveral &&
    unwantedChips().find((it) => liesInField(it, control) && !released.has(fold(labelOfChip(it))));
  if (chip) {
    released.add(fold(labelOfChip(chip)));
    turnTo(removerOf(chip) ?? chip);
    return "option";
  }
  const isUnread = labels.length > 0 || (values.length === 0 && seen.size === 0);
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
