// Editing: fields, rich editors, and inputs whose value a native picker would set.

import { matches } from "../aria/native";
import { isEditingHost, roleOf } from "../aria/role";
import { isSecret, valueOf } from "../aria/state";
import { offerPaste } from "../clipboard";
import { askProbe } from "../debug/probe-line";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { focus, hasFocus, notShutOut, takesFocus } from "./keyboard";
import { type Check, editable, enabled, preflight, visible } from "./preflight";
import {
  type Aimed,
  announceChange,
  commitChange,
  currentSubject,
  type Finding,
  hold,
  MET,
  type Purpose,
  readBack,
  setGoal,
  watchForChange,
} from "./subject";
import { limitUndoHistory } from "./sweep";

type TextControl = HTMLInputElement | HTMLTextAreaElement;

const TEXT_TYPES = new Set(["text", "search", "email", "url", "tel", "password", "number"]);
const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM, with 24 hours",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
  range: "a number",
  number: "a number, such as -1234.5",
};
const LONGEST_QUOTE = 200;
const MAX_TYPED_LINES = 30;
const ECHO_MS = 2000;

const keepsFocus: Check = [
  "focusable",
  (element) => !hasFocus(element) && { reason: "it does not keep the focus" },
];

function isTextControl(element: Element): element is TextControl {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && TEXT_TYPES.has(element.type))
  );
}

export function takesText(element: Element): boolean {
  return isTextControl(element) || isEditingHost(element);
}

function isPicker(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type in FORMATS && element.type !== "number";
}

function isStepper(element: Element): boolean {
  return /^(slider|spinbutton)$/.test(roleOf(element)) && element.hasAttribute("aria-valuenow");
}

const FILLING: Purpose = {
  fits: (element) =>
    takesText(element) || isPicker(element) || isStepper(element) || element instanceof HTMLSelectElement,
  refusal: "does not take text",
};

function textOf(element: Element): string {
  return "value" in element && !isEditingHost(element)
    ? String(element.value)
    : (element as HTMLElement).innerText;
}

/** Editors draw lines as blocks and spaces as they see fit. */
function canonical(element: Element, text: string): string {
  const lines = text.replace(/\r\n?/g, "\n");
  if (!isEditingHost(element)) return lines;
  return lines
    .replace(/[\u200b\ufeff]/g, "")
    .replaceAll("\u00a0", " ")
    .replace(/\n+/g, "\n")
    .replace(/^\n|\n$/g, "");
}

function letters(text: string): string {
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

/** Why a form will not take the value, though the field holds it. */
function complaintOf(element: Element): string | undefined {
  const isInvalid = element instanceof HTMLInputElement && element.value !== "" && element.validationMessage;
  return isInvalid ? `the field is not valid: ${element.validationMessage}` : undefined;
}

function judgeText(element: Element, before: string, wanted: string, isEchoed: () => boolean): Finding {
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
  if (actual !== "" && wanted.length > 1 && matches(element, "[maxlength='1']")) {
    return { verdict: "altered", note: "the box takes one character: `type` goes on to the next box" };
  }
  const isFull = actual.length === (element as TextControl).maxLength;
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
function watchForEcho(element: Element, typed: string): () => boolean {
  const sought = letters(typed.slice(0, LONGEST_QUOTE));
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

function expectText(element: Element, wanted: string, typed = wanted): void {
  const [before, isEchoed] = [textOf(element), watchForEcho(element, typed)];
  setGoal(element, (it) => judgeText(it, before, wanted, isEchoed), false);
}

/** The value that the engine makes of `text`, which must mean the same. */
function accepted(input: HTMLInputElement, text: string): string {
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    const value = input.getAttribute(name);
    if (value !== null) trial.setAttribute(name, value);
  }
  const given = text
    .trim()
    .replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3")
    .replace(/^(?=\d:)/, "0")
    .replace(/^\+/, "");
  trial.value = given;
  const { type, value } = trial;
  const isKept =
    type === "range"
      ? given !== "" && Number(value) === Number(given)
      : type === "color"
        ? /^#/.test(given) && value === given.toLowerCase()
        : value !== "" || given === "";
  if (isKept) return value;
  const range = ` from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
  throw new AgentError(
    "INVALID_ARGS",
    `${describe(input)} takes ${FORMATS[type]}${type === "range" ? range : ""}`,
  );
}

/** Core's `Field`. */
type Field = "text" | "editor" | "list" | "stepper";

let pendingText = "";

/** Sign-in forms keep a browser's autofill out with fields that are read-only until they have the focus. */
function checksBeforeFocus(field: Element, force: boolean | undefined): Check[] {
  const mayUnlock = matches(field, "[type=password], [onfocus*=readonly i], [onfocusin*=readonly i]");
  const usable = mayUnlock ? [enabled] : [enabled, editable];
  return force ? usable : [visible, ...usable, notShutOut];
}

/** The paragraph or the like that the target named, in an editor that holds more. */
function namedPart(): HTMLElement | undefined {
  const { element, named } = currentSubject();
  const isInside =
    named instanceof HTMLElement && named !== element && isEditingHost(element) && element.contains(named);
  return isInside && letters(named.innerText) !== letters(textOf(element)) ? named : undefined;
}

/** Checks and focuses a field. It changes nothing yet. */
export function prepareFill(request: Aimed & { text: string }): Field {
  const element = hold(request, FILLING);
  if (element instanceof HTMLSelectElement) return "list";
  limitUndoHistory();
  const isFormatted = element instanceof HTMLInputElement && element.type in FORMATS;
  pendingText = isFormatted ? accepted(element, request.text) : request.text;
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
  return isEditingHost(element) && !part ? "editor" : "text";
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
    element.value = pendingText;
    return announceChange(element);
  }
  const part = namedPart();
  if (part || (isEditingHost(element) && getSelection()?.isCollapsed && element.textContent)) {
    getSelection()?.selectAllChildren(part ?? element);
    await nextTask();
  }
  preflight(element, [keepsFocus, editable]);
  if (isTextControl(element) && pendingText && pendingText !== element.value)
    return overwrite(element, pendingText);
  if (isTextControl(element)) element.select();
  if (pendingText) insert(element, pendingText);
  else if (canonical(element, textOf(part ?? element)) || (part ?? element).querySelector("img"))
    document.execCommand("delete");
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
function overwrite(field: TextControl, text: string): void {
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

let wantedNumber = 0;

function numberOf(element: Element, attribute: string): number {
  return Number.parseFloat(element.getAttribute(attribute) ?? "");
}

function prepareStepper(element: Element, text: string): Field {
  const wanted = Number(text.trim() || Number.NaN);
  const [min, max] = [numberOf(element, "aria-valuemin"), numberOf(element, "aria-valuemax")];
  if (Number.isNaN(wanted) || wanted < min || wanted > max) {
    const range = Number.isNaN(min + max) ? "" : ` from ${min} to ${max}`;
    throw new AgentError("INVALID_ARGS", `${describe(element)} takes a number${range}`);
  }
  wantedNumber = wanted;
  const before = numberOf(element, "aria-valuenow");
  setGoal(element, (it) => {
    const now = numberOf(it, "aria-valuenow");
    if (now === wanted) return MET;
    return {
      verdict: now === before ? "unmet" : "altered",
      note: `the arrow keys took it no closer than ${now}`,
    };
  });
  return "stepper";
}

/** How far a slider is below the wanted value. */
export function shortfall(): number {
  return wantedNumber - numberOf(currentSubject().element, "aria-valuenow") || 0;
}

/** At the end, or at the first blank of a mask. */
function placeCaret(element: Element): void {
  const blank = element instanceof HTMLInputElement ? element.value.search(/__[\W_]*$/) : -1;
  if (blank >= 0 && (element as HTMLInputElement).selectionStart !== null) {
    (element as HTMLInputElement).setSelectionRange(blank, blank);
  } else {
    getSelection()?.modify("move", "forward", "documentboundary");
  }
}

/** Focuses the target with the caret where typing goes on. Says whether the text can be read back. */
export function prepareTyping(request: Aimed & { text: string }): "text" | "picker" | "other" {
  const { text, force } = request;
  let element: Element;
  try {
    element = hold(request, { ...FILLING, fits: (it) => takesText(it) || isPicker(it) });
  } catch (error) {
    if (!(error instanceof AgentError && error.code === "ACTION_NOT_SUPPORTED")) throw error;
    // Keys would press a button or tick a box, but a canvas or a list may well want them.
    if (/^(button|link|checkbox|radio|switch)$/.test(roleOf(hold(request)))) throw error;
    focus({ ...request, forKeys: true });
    const unread = { verdict: "unknown", note: "it got the keys, but holds no text to read back" } as const;
    setGoal(currentSubject().element, () => unread, false);
    return "other";
  }
  if (isPicker(element)) return "picker";
  limitUndoHistory();
  const hadCaret = hasFocus(element) && getSelection()?.type !== "None";
  preflight(element, [...checksBeforeFocus(element, force), takesFocus, editable]);
  const part = namedPart();
  const isCaretThere = hadCaret && (!part || part.contains(getSelection()?.focusNode ?? null));
  if (!isCaretThere && part) getSelection()?.collapse(part, part.childNodes.length);
  else if (!isCaretThere) placeCaret(element);
  if (text.includes("\t") || (element instanceof HTMLInputElement && /[\r\n]/.test(text))) return "other";
  const before = textOf(element);
  if (isTextControl(element)) {
    const [start, end] = [element.selectionStart ?? before.length, element.selectionEnd ?? before.length];
    expectText(element, before.slice(0, start) + text + before.slice(end), text);
  } else {
    const count = (within: string) => canonical(element, within).split(canonical(element, text)).length;
    const isEchoed = watchForEcho(element, text);
    const kept = count(before) - count(String(getSelection())) + 1;
    setGoal(
      element,
      (it) => (count(textOf(it)) > kept ? MET : judgeText(it, before, before + text, isEchoed)),
      false,
    );
  }
  return "text";
}
