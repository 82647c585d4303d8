// Focus, keys and editing.

import { isSecret, valueOf } from "../aria/state";
import { flatContains, focusedElement } from "../dom";
import { AgentError } from "../errors";
import { frameIdOf } from "../frames";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { type Query, resolve } from "../locate";
import { expectInput } from "./guard";
import { type Check, editable, enabled, preflight, visible } from "./preflight";
import { postState, type Receipt } from "./receipt";

const TEXT_TYPES = new Set(["text", "search", "email", "url", "tel", "password", "number"]);

const takesFocus: Check = [
  "focusable",
  (element) => {
    (element as HTMLElement).focus();
    return !flatContains(element, focusedElement()) && { reason: "it does not take focus" };
  },
];

/** The field that `focusField` has made ready. */
let field: HTMLElement | undefined;

export function focusField({ target }: { target: Query }): void {
  const found = resolve(target);
  const element = (found instanceof HTMLLabelElement && found.control) || found;
  if (!takesText(element))
    throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(element)} does not take text`);
  preflight(element, [visible, enabled, editable, takesFocus]);
  field = element;
}

/** Edits through the engine, so that the page gets trusted `beforeinput` and `input` events. */
export async function replaceText({ text }: { text: string }): Promise<Receipt> {
  const element = field;
  if (!element || !flatContains(element, focusedElement())) {
    throw new AgentError("ACTION_FAILED", "the field lost focus before its text was replaced");
  }
  if (isTextControl(element)) element.select();
  else getSelection()?.selectAllChildren(element);
  document.execCommand(text ? "insertText" : "delete", false, text);
  await nextTask();
  const verified = (isTextControl(element) ? element.value : element.innerText.replace(/\n$/, "")) === text;
  const actual = isSecret(element) ? "something else" : JSON.stringify(valueOf(element) ?? "");
  const note = verified ? undefined : `the page changed the text to ${actual}`;
  return { outcome: "succeeded", verified, note, post_state: postState(element) };
}

export function focusForKeys({ target, releases }: { target: Query; releases: number }): void {
  const element = resolve(target);
  preflight(element, [visible, enabled, takesFocus]);
  expectInput(element, "keyup", releases);
}

/** Arms the guard, unless focus is in a child frame: then this returns that frame's id. */
export function expectKeys({ releases }: { releases: number }): string | undefined {
  const focused = focusedElement() ?? document.documentElement;
  const frame = frameIdOf(focused);
  if (!frame) expectInput(focused, "keyup", releases);
  return frame;
}

function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && TEXT_TYPES.has(element.type))
  );
}

function takesText(element: Element): element is HTMLElement {
  return isTextControl(element) || (element instanceof HTMLElement && element.isContentEditable);
}
