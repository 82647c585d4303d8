// Whether a field holds the text that it was given, and else what the page made of that.

import { matches } from "../aria/native";
import { isEditingHost } from "../aria/role";
import { isSecret, valueOf } from "../aria/state";
import { focusedElement } from "../dom";
import { describe } from "../identity";
import { type Finding, MET, setGoal } from "./subject";

const LONGEST_QUOTE = 200;
const ECHO_MS = 2000;
const NARROWEST_FIELD_PX = 20;

/** Code editors and terminals take keys through a tiny field, which holds at most a part of their text. */
export function isProxy(element: Element): boolean {
  if (!(element instanceof HTMLTextAreaElement)) return false;
  const holder = element.parentElement;
  const isCropped = holder?.offsetHeight === 0 && getComputedStyle(holder).overflow === "hidden";
  return isCropped || element.offsetWidth < NARROWEST_FIELD_PX;
}

export function textOf(element: Element): string {
  return "value" in element && !isEditingHost(element)
    ? String(element.value)
    : (element as HTMLElement).innerText;
}

/** Editors draw lines as blocks and spaces as they see fit. */
export function canonical(element: Element, text: string): string {
  const lines = text.replace(/\r\n?/g, "\n");
  if (!isEditingHost(element)) return lines;
  return lines
    .replace(/[\u200b\ufeff]/g, "")
    .replaceAll("\u00a0", " ")
    .replace(/\n+/g, "\n")
    .replace(/^\n|\n$/g, "");
}

export function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "").toLowerCase();
}

/** Whether only the dress differs, as with a phone mask. In a number, the point and the sign are no dress. */
function isReformatted(actual: string, wanted: string): boolean {
  const [is, was] = [actual, wanted].map((text) => Number(text.replace(/[^\d.-]/g, "") || Number.NaN));
  if (/^-?\d*\.\d+$|^-\d+$/.test(wanted)) return is === was;
  if (/^\d+$/.test(wanted) && is === was) return true;
  const hasGainedPoint = /^\d+$/.test(wanted) && /^[^.]*\.\d{1,2}\D*$/.test(actual);
  const prefix = /^\+\d{1,3}/.exec(actual)?.[0] ?? "";
  const forms = [actual, actual.slice(prefix.length)].map(letters);
  return !hasGainedPoint && letters(wanted) !== "" && forms.includes(letters(wanted));
}

/** What cannot be a number or a date reads as an empty value. */
export function holdsBadInput(element: Element): boolean {
  return element instanceof HTMLInputElement && element.validity.badInput;
}

/** Why a form will not take the value, though the field holds it. */
function complaintOf(element: Element): string | undefined {
  const isInvalid = element instanceof HTMLInputElement && element.value !== "" && element.validationMessage;
  return isInvalid ? `the field is not valid: ${element.validationMessage}` : undefined;
}

export function judgeText(
  element: Element,
  before: string,
  wanted: string,
  isEchoed: () => boolean,
): Finding {
  if (isProxy(element))
    return { verdict: "unknown", note: "the editor draws its text elsewhere, so that is not read back" };
  const actual = canonical(element, textOf(element));
  // An editor may hold spaces that it does not draw.
  const held = isEditingHost(element) ? canonical(element, element.textContent) : actual;
  if ([actual, held].includes(canonical(element, wanted))) return { ...MET, note: complaintOf(element) };
  const shown = valueOf(element) ?? "";
  const quoted = isSecret(element)
    ? "something else"
    : JSON.stringify(shown.length > LONGEST_QUOTE ? `${shown.slice(0, LONGEST_QUOTE)}…` : shown);
  if (isReformatted(actual, wanted) && !isSecret(element)) {
    return { verdict: "reformatted", note: `the page reformatted the text as ${quoted}` };
  }
  const isUnchanged = actual === canonical(element, before);
  // A mask shows its own punctuation in an empty field.
  if (wanted === "" && letters(actual) === "")
    return { verdict: "reformatted", note: `the field shows ${quoted}` };
  const focused = focusedElement();
  if (
    actual !== "" &&
    wanted.startsWith(actual) &&
    focused !== element &&
    focused instanceof HTMLInputElement &&
    focused.value
  )
    return { verdict: "altered", note: "the page moved the focus on, and the rest went to the next fields" };
  if (actual !== "" && wanted.length > 1 && matches(element, "[maxlength='1']")) {
    return { verdict: "altered", note: "the box takes one character: `type` goes on to the next box" };
  }
  const isFull = actual.length === (element as HTMLInputElement).maxLength;
  if ((isFull || !isUnchanged) && actual !== "" && wanted.startsWith(actual)) {
    return {
      verdict: "altered",
      note: `the text differs: the page cut it to ${actual.length} characters, ${quoted}`,
    };
  }
  if (!isUnchanged && actual !== "")
    return { verdict: "altered", note: `the text differs: the page changed it to ${quoted}` };
  if (isEchoed())
    return { verdict: "altered", note: "the page took the text out of the field, and shows it elsewhere" };
  return {
    verdict: "unmet",
    note: `the page rejected the text: ${describe(element)} ${actual ? `still holds ${quoted}` : "is empty"}`,
  };
}

let echoes: MutationObserver | undefined;

/** Tells whether the page has since added a node with this text: a tag field or a terminal empties its input. */
export function watchForEcho(element: Element, typed: string): () => boolean {
  // Each comma may end a tag.
  const sought = typed.slice(0, LONGEST_QUOTE).split(/[,;]/).map(letters).findLast(Boolean) ?? "";
  const changed: Node[] = [];
  echoes?.disconnect();
  const observer = new MutationObserver((records) => {
    for (const { type, addedNodes, target } of records)
      for (const node of type === "childList" ? addedNodes : [target]) changed.push(node);
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  echoes = observer;
  setTimeout(() => observer.disconnect(), ECHO_MS);
  const isEcho = (node: Node) =>
    node.isConnected && !element.contains(node) && letters(node.textContent ?? "").includes(sought);
  return () => sought !== "" && letters(textOf(element)) === "" && changed.some(isEcho);
}

export function expectText(element: Element, wanted: string, typed = wanted): void {
  const [before, isEchoed] = [textOf(element), watchForEcho(element, typed)];
  setGoal(element, (it) => judgeText(it, before, wanted, isEchoed), false);
}
