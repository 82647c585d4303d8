// How a list that the page draws presents what is chosen: as its own text, or as text or chips beside its input.

import { childrenOf, contains, matches } from "../aria/native";
import { squeeze } from "../aria/text";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatContains, flatParent } from "../dom";
import { innermost } from "../locate";
import { fold } from "../wording";
import { takesText } from "./fields";

const LEVELS_AROUND_INPUT = 3;
const ROW_SHARE = 0.8;
const FIELDS = "input:not([type=hidden], [aria-hidden=true], [tabindex='-1']), [role=combobox]";
const POPUPS = "[role=listbox], [role=menu], [role=option]";
const REMOVERS = "button, [role=button], [class*=remove i], [class*=close i], [class*=delete i]";

/** The control, or for an input the box around it that holds no other field. */
function holderOf(control: Element): Element {
  const isOther = (field: Element) =>
    !contains(field, control) && !field.closest(POPUPS) && isRendered(field);
  let box = control;
  for (let left = takesText(control) ? LEVELS_AROUND_INPUT : 0; left > 0; left--) {
    const above = flatParent(box);
    if (!above || [...above.querySelectorAll(FIELDS)].some(isOther)) break;
    box = above;
  }
  return box;
}

/** Without the text of the `list`, if that is open inside it. */
export function textAround(control: Element, list?: HTMLElement | null): string {
  const box = holderOf(control) as HTMLElement;
  return (box.innerText ?? "").replace(list && flatContains(box, list) ? list.innerText : "", "");
}

/** The element at the control that has this label as all of its text. */
export function pieceSaying(control: Element, label: string): Element | undefined {
  const box = holderOf(control);
  const says = (it: Element) => fold(labelOfChip(it)) === fold(label);
  const isOffer = (it: Element) => {
    const offer = it.closest(`${POPUPS}, a[href], button`);
    return offer !== null && !flatContains(offer, control);
  };
  const isShown = (it: Element) => isRendered(it) && !isOffer(it);
  return innermost([box, ...allElements(box)].filter((it) => says(it) && isShown(it)))[0];
}

export function removerOf(chip: Element): Element | undefined {
  return [...chip.querySelectorAll(REMOVERS)].findLast(isRendered);
}

/** The chip with this label: something beside the input that has a button to remove it, and no other words. */
export function chipSaying(control: Element, label: string): Element | undefined {
  let chip: Element | undefined;
  const isPart = (it: Element) =>
    !flatContains(it, control) && !it.querySelector(FIELDS) && fold(labelOfChip(it)) === fold(label);
  for (let part = pieceSaying(control, label) ?? null; part && isPart(part); part = part.parentElement) {
    if (removerOf(part) && (!chip || othersLike(chip).length === 0)) chip = part;
  }
  return chip;
}

/** A chip flows with the input. A row of a list of records below it, whose button deletes that record, does not. */
export function liesInField(chip: Element, control: Element): boolean {
  const field = flatClosest(chip, (above) => flatContains(above, control));
  const isNear = field === chip.parentElement || field === chip.parentElement?.parentElement;
  const isRow =
    matches(chip, "tr") || chip.getBoundingClientRect().width > ROW_SHARE * (field?.clientWidth || Infinity);
  const input = control.getBoundingClientRect();
  const adjoins = (other: Element) => {
    const { top, bottom, height } = other.getBoundingClientRect();
    return top < input.bottom && bottom + height > input.top;
  };
  return isNear && !isRow && [chip, ...othersLike(chip)].some(adjoins);
}

/** Its text, without that of its remover. */
export function labelOfChip(chip: Element): string {
  const [text, mark] = [chip.textContent.trim(), removerOf(chip)?.textContent.trim() ?? ""];
  if (mark === text) return text;
  return squeeze(text.endsWith(mark) ? text.slice(0, text.length - mark.length) : text.replace(mark, ""));
}

/** The other chips of its row. */
export function othersLike(chip: Element): Element[] {
  const isLike = (it: Element) =>
    it !== chip && it.localName === chip.localName && it.classList[0] === chip.classList[0];
  return childrenOf(chip.parentElement ?? chip).filter(
    (it) => isLike(it) && removerOf(it) && labelOfChip(it),
  );
}
