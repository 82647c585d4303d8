// Elements as the /v1 routes name them: by a CSS selector and an index among its matches.

import { isDisabled, isReadOnly } from "./aria/state";
import { recordOf } from "./debug/element";
import { AgentError } from "./errors";
import { describe, identityOf } from "./identity";
import { nextTask } from "./lifecycle";
import { selectAll } from "./locate";

/** Kept even if the page removes it, so that it can be described afterwards. */
let picked: Element;
let hasAnnouncedChange = false;

function noteChange(): void {
  hasAnnouncedChange = true;
}

function queryElements({ selector, limit, unmask }: { selector: string; limit: number; unmask: boolean }) {
  const matches = selectAll(selector);
  const elements = matches.slice(0, limit).map((element, index) => ({
    ...recordOf(element),
    ...(unmask && "value" in element && { value: element.value }),
    index,
  }));
  return { elements, ...(matches.length > limit && { truncated: true, total: matches.length }) };
}

/** Core's `Picked`. */
function pick({ selector, index }: { selector: string; index: number }) {
  const matches = selectAll(selector);
  const element = matches[index];
  if (!element) {
    const count = matches.length ? `only ${matches.length}, so none at index ${index}` : "no element";
    throw new AgentError("ELEMENT_NOT_FOUND", `${JSON.stringify(selector)} matches ${count}`);
  }
  picked = element;
  hasAnnouncedChange = false;
  element.addEventListener("change", noteChange);
  const { top, right, bottom, left } = element.getBoundingClientRect();
  const inView = bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
  return { identity: identityOf(element), element: recordOf(element), inView };
}

function refuseIf(holds: boolean, reason: string): void {
  if (holds) throw new AgentError("ACTION_FAILED", `${describe(picked)} ${reason}`);
}

/** Waits a task, in which a navigation that the event causes is requested. */
async function fire(event: Event): Promise<boolean> {
  const accepted = picked.dispatchEvent(event);
  await nextTask();
  return accepted;
}

function clickPicked(): Promise<boolean> {
  refuseIf(isDisabled(picked), "is disabled");
  return fire(new PointerEvent("click", { bubbles: true, cancelable: true, composed: true }));
}

function assignPicked(value: string): Promise<boolean> {
  refuseIf(!("value" in picked), "has no value");
  refuseIf(isDisabled(picked) || isReadOnly(picked), "is disabled or read-only");
  Object.assign(picked, { value });
  return fire(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText" }));
}

/** A real edit sends `change` only when the focus leaves, and /v1 promises it at once. */
async function commitPicked(): Promise<boolean> {
  if (hasAnnouncedChange || !("value" in picked)) return true;
  if (picked instanceof HTMLInputElement || picked instanceof HTMLTextAreaElement) {
    // The engine sends no second one for a value that a script has changed since the edit.
    const { value } = picked;
    picked.value = value ? "" : "0";
    picked.value = value;
  }
  return fire(new Event("change", { bubbles: true }));
}

export const selectedMethods = {
  queryElements,
  pick,
  clickPicked,
  assignPicked,
  commitPicked,
  dispatchOnPicked: ({ event, detail }: { event: string; detail: unknown }) =>
    fire(new CustomEvent(event, { bubbles: true, cancelable: true, composed: true, detail })),
  describePicked: () => recordOf(picked),
  /** A page without an origin has no cookies, and throws. */
  documentCookie: () => (origin === "null" ? "" : document.cookie),
};
