// Editing: fields, rich editors, and inputs whose value a native picker would set.

import { isEditingHost } from "../aria/role";
import { offerPaste } from "../clipboard";
import { askProbe } from "../debug/probe-line";
import type { Field } from "../dom";
import { nextTask } from "../lifecycle";
import {
  accepted,
  checksBeforeFocus,
  FILLING,
  isPicker,
  isTextControl,
  namedPart,
  takesText,
} from "./fields";
import { hasFocus, takesFocus } from "./keyboard";
import { type Check, editable, preflight } from "./preflight";
import { isUnderThumb, prepareStepper } from "./stepper";
import {
  type Aimed,
  announceChange,
  commitChange,
  currentSubject,
  hold,
  readBack,
  watchForChange,
} from "./subject";
import { limitUndoHistory } from "./sweep";
import { canonical, expectText, holdsBadInput, isProxy, textOf } from "./text-verdict";
import { prepareTyping } from "./typing";

const MAX_TYPED_LINES = 30;

const keepsFocus: Check = [
  "focusable",
  (element) => !hasFocus(element) && { reason: "it does not keep the focus" },
];

/** Core's `Field`. */
type FieldKind = "text" | "editor" | "list" | "stepper" | "thumb";

let pendingText = "";

/** Checks and focuses a field. It changes nothing yet. */
export function prepareFill(request: Aimed & { text: string }): FieldKind {
  const element = hold(request, FILLING);
  if (element instanceof HTMLSelectElement) return "list";
  limitUndoHistory();
  pendingText = accepted(element, request.text);
  preflight(element, checksBeforeFocus(element, request.force));
  if (isPicker(element)) element.focus();
  else preflight(element, [takesFocus, editable]);
  if (!takesText(element) && !isPicker(element)) return prepareStepper(element, request.text);
  const part = namedPart();
  expectText(
    element,
    part ? textOf(element).replace(part.innerText, () => pendingText) : pendingText,
    pendingText,
  );
  watchForChange(element);
  if (isUnderThumb(element)) return "thumb";
  return (isEditingHost(element) && !part) || isProxy(element) ? "editor" : "text";
}

/** Readies the subject for text that only filters its options. */
export function prepareFilter({ text }: { text: string }): void {
  pendingText = text;
  preflight(currentSubject().element, [takesFocus]);
}

/** Edits through the engine, so that the page gets trusted `beforeinput` and `input` events. */
export async function replaceText(): Promise<void> {
  const { element } = currentSubject();
  if (isPicker(element)) {
    setPicked(element, pendingText);
    return announceChange(element);
  }
  const part = namedPart();
  if (part || (isEditingHost(element) && getSelection()?.isCollapsed && element.textContent)) {
    getSelection()?.selectAllChildren(part ?? element);
    await nextTask();
  }
  preflight(element, [keepsFocus, editable]);
  if (isTextControl(element) && !isProxy(element)) {
    if (pendingText && pendingText !== element.value) return overwrite(element, pendingText);
    element.select();
  }
  if (pendingText) insert(element, pendingText);
  else if (
    canonical(element, textOf(part ?? element)) ||
    (part ?? element).querySelector("img") ||
    holdsBadInput(element)
  )
    document.execCommand("delete");
}

/** The engine keeps a half-typed value, and the validity from before an emptying, unless it is made to look again. */
function setPicked(input: HTMLInputElement, value: string): void {
  if (holdsBadInput(input)) input.valueAsNumber = 0;
  input.value = value;
  input.setCustomValidity(input.validity.customError ? input.validationMessage : "");
}

/** A field that hears of edits only by `keyup` gets the one that would end a paste. */
function releaseKey(): void {
  const { element } = currentSubject();
  if (askProbe("readsOnKeyUp", element))
    element.dispatchEvent(
      new KeyboardEvent("keyup", {
        key: "v",
        code: "KeyV",
        keyCode: 86,
        ctrlKey: true,
        bubbles: true,
        composed: true,
      }),
    );
}

/** Spares the host a request. */
export function replaceAndReadBack(): ReturnType<typeof readBack> {
  return replaceText().then(releaseKey).then(readBack);
}

/**
 * Selecting the old text would have the engine serialise the page for the primary selection, and then paint all of
 * it. So that text goes quietly, and comes back unless the page accepts the edit.
 */
function overwrite(field: Field, text: string): void {
  const old = field.value;
  let isEdited = false;
  const root = field.getRootNode();
  const noteEdit = () => (isEdited = true);
  root.addEventListener("input", noteEdit, true);
  if (old) getSelection()?.removeAllRanges();
  if (old) field.value = "";
  field.select();
  insert(field, text);
  root.removeEventListener("input", noteEdit, true);
  if (old && !isEdited && field.value === "") field.value = old;
}

/** The engine lays the page out anew for each line that is typed, so many lines go in as a paste does. */
function insert(element: Element, text: string): void {
  const lines = text.split(/\r\n?|\n/);
  if (lines.length <= MAX_TYPED_LINES || element instanceof HTMLInputElement) {
    document.execCommand("insertText", false, lines.join("\n"));
  } else if (element instanceof HTMLTextAreaElement || offerPaste(element, text)) {
    const block = document.createElement("div");
    block.style.whiteSpace = "pre-wrap";
    block.textContent = lines.join("\n");
    document.execCommand("insertHTML", false, block.outerHTML);
  }
}

export async function commitEdit(): Promise<void> {
  commitChange(currentSubject().element);
  await nextTask();
}

export function prepareInsertion(request: Aimed & { text: string }): void {
  hold(request, { ...FILLING, fits: takesText });
  prepareTyping({ text: request.text });
  pendingText = request.text;
}

/** False if there is nothing to insert. */
export function insertText(): boolean {
  const { element } = currentSubject();
  preflight(element, [keepsFocus, editable]);
  if (pendingText) insert(element, pendingText);
  return pendingText !== "";
}
