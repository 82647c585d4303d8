// Editing: fields, rich editors, and inputs whose value a native picker would set.

import { matches } from "../aria/native";
import { isEditingHost, roleOf } from "../aria/role";
import { offerPaste } from "../clipboard";
import { askProbe } from "../debug/probe-line";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { hasFocus, notShutOut, takesFocus } from "./keyboard";
import { type Check, editable, enabled, preflight, visible } from "./preflight";
import {
  type Aimed,
  announceChange,
  commitChange,
  currentSubject,
  hold,
  MET,
  type Purpose,
  readBack,
  setGoal,
  watchForChange,
} from "./subject";
import { limitUndoHistory } from "./sweep";
import { canonical, expectText, isProxy, letters, textOf } from "./text-verdict";
import { prepareTyping } from "./typing";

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
const MAX_TYPED_LINES = 30;

const keepsFocus: Check = [
  "focusable",
  (element) => !hasFocus(element) && { reason: "it does not keep the focus" },
];

export function isTextControl(element: Element): element is TextControl {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && TEXT_TYPES.has(element.type))
  );
}

export function takesText(element: Element): boolean {
  return isTextControl(element) || isEditingHost(element);
}

export function isPicker(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type in FORMATS && element.type !== "number";
}

function isStepper(element: Element): boolean {
  return /^(slider|spinbutton)$/.test(roleOf(element)) && element.hasAttribute("aria-valuenow");
}

export const FILLING: Purpose = {
  fits: (element) =>
    takesText(element) || isPicker(element) || isStepper(element) || element instanceof HTMLSelectElement,
  refusal: "does not take text",
};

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
export function checksBeforeFocus(field: Element, force: boolean | undefined): Check[] {
  const mayUnlock = matches(field, "[type=password], [onfocus*=readonly i], [onfocusin*=readonly i]");
  const usable = mayUnlock ? [enabled] : [enabled, editable];
  return force ? usable : [visible, ...usable, notShutOut];
}

/** The paragraph or the like that the target named, in an editor that holds more. */
export function namedPart(): HTMLElement | undefined {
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
    element.value = pendingText;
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
