// Focus and keys.

import { matches } from "../aria/native";
import { flatClosest, flatContains, focusedElement, isTickBox } from "../dom";
import { frameElementOf, frameIdOf } from "../frames";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { isDeaf, listen } from "../listeners";
import { arm, armedGuard, arrivalAt, type Guard, type Receipt, standDown } from "./guard";
import { type Check, enabled, preflight, visible } from "./preflight";
import { coverOf, elementAt, hitOn, pointsOn } from "./reach";
import { briefly } from "./settle";
import {
  type Aimed,
  begin,
  currentSubject,
  hasGoal,
  hasSubject,
  hold,
  MET,
  type Purpose,
  postState,
  setGoal,
} from "./subject";

const FOCUSING: Purpose = {
  fits: (element) =>
    matches(
      element,
      "body, iframe, [tabindex], [contenteditable], :any-link, button, input, select, textarea, summary",
    ) ||
    element.scrollHeight > element.clientHeight + 1 ||
    element.shadowRoot?.delegatesFocus === true ||
    element instanceof HTMLMediaElement,
  refusal: "does not take focus",
};

// The engine would type the letter of a Mac's shortcut.
listen("keypress", (event) => {
  if (!event.metaKey || event.key === "Enter") return;
  event.preventDefault();
  event.stopImmediatePropagation();
});

export function hasFocus(element: Element): boolean {
  return flatContains(element, focusedElement()) && document.hasFocus();
}

export const takesFocus: Check = [
  "focusable",
  (element) => {
    if (element === document.body) {
      window.focus();
      if (document.body.isContentEditable) document.body.focus();
      else (focusedElement() as HTMLElement | null)?.blur();
    } else if (!hasFocus(element)) {
      (element as HTMLElement).focus();
    }
    return !hasFocus(element) && { reason: "it does not take focus" };
  },
];

/** Keys need no clear path for the pointer, but a layer over the whole page shuts a person out. */
export const notShutOut: Check = [
  "receives_events",
  (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const clamp = (value: number, limit: number) => Math.min(Math.max(value, 0), limit - 1);
    const hit = elementAt({ x: clamp(x + width / 2, innerWidth), y: clamp(y + height / 2, innerHeight) });
    if (!hit || flatContains(element, hit) || flatContains(hit, element)) return false;
    const occluder = coverOf(element, hit);
    const box = occluder.getBoundingClientRect();
    const isLayer =
      matches(occluder, ":modal, [aria-modal=true]") ||
      (getComputedStyle(occluder).position === "fixed" &&
        box.width * box.height > 0.9 * innerWidth * innerHeight);
    // A field scrolled out of a dialog is not behind the dialog's own backdrop.
    const isInLayer =
      flatClosest(element, (above) => getComputedStyle(above).position === "fixed") &&
      pointsOn(element).length === 0;
    if (!isLayer || isInLayer || hasFocus(element)) return false;
    element.scrollIntoView({ block: "nearest", behavior: "instant" });
    return !hitOn(element) && { reason: `it is covered by ${describe(occluder)}`, occluder };
  },
];

export function focus(request: Aimed & { forKeys?: boolean }): void {
  const element = hold(request, FOCUSING);
  preflight(element, request.force ? [takesFocus] : [visible, enabled, notShutOut, takesFocus]);
  if (request.forKeys) return;
  setGoal(
    element,
    (it) => (hasFocus(it) ? MET : { verdict: "altered", note: "the page moved the focus on" }),
    false,
  );
}

export function checkFrame({ frame }: { frame: string }): void {
  preflight(frameElementOf(frame), [visible, notShutOut]);
}

/** Gives the keys to a child frame, or else takes them from any. */
export function focusFrame({ frame }: { frame?: string }): void {
  if (frame) frameElementOf(frame).focus({ preventScroll: true });
  else window.focus();
}

export function holdsFocus(): boolean {
  return document.hasFocus();
}

export function keyArrived(): Promise<boolean> {
  return armedGuard().arrival("keyup", 1);
}

export function prepareBlur(request: Aimed): void {
  const kept = { verdict: "unmet", note: "the page keeps the focus there" } as const;
  setGoal(hold(request, FOCUSING), (it) => (flatContains(it, focusedElement()) ? kept : MET), false);
}

/** False if the subject does not have the focus. */
export async function blur(): Promise<boolean> {
  const focused = focusedElement() as HTMLElement | null;
  if (!flatContains(currentSubject().element, focused)) return false;
  focused?.blur();
  await nextTask();
  return true;
}

/** Core's `Recipient`. */
type Recipient = "subject" | "focused" | "any_field" | "any_input" | "popup";

/** Arms the guard, unless focus is in a child frame: then this returns that frame's id. */
export function expectKeys({ to }: { to: Recipient }): string | undefined {
  const focused = focusedElement() ?? document.documentElement;
  const frame = frameIdOf(focused);
  if (frame) return frame;
  if (to === "focused" || !hasSubject()) begin(focused);
  const element = to === "popup" ? focused : currentSubject().element;
  if (to === "popup") keepOpenAround(currentSubject().element);
  const takesKeys = (hit: Element) =>
    matches(hit, ":read-write") || (to === "any_input" && (isTickBox(hit) || hit.localName === "select"));
  if (to.startsWith("any_")) arm((hit) => takesKeys(hit) || flatContains(element, hit));
  else arm((hit, { passed, stopped }) => passed > 0 || (stopped === 0 && flatContains(element, hit)));
  watchSubmission(element);
  return undefined;
}

function watchSubmission(field: Element): void {
  if (!(field instanceof HTMLInputElement)) return;
  const [guard, typed] = [armedGuard(), field.value];
  guard.onSubmit = () => {
    if (field.value !== typed && field.value !== "") guard.rewritten = postState(field);
  };
}

/** Our Escape is for a control's popup. The engine would also close the dialog or popover that holds the control. */
function keepOpenAround(control: Element): void {
  const hasOwnPopover = [...document.querySelectorAll(":popover-open")].some(
    (it) => !flatContains(it, control),
  );
  if (hasOwnPopover || !flatClosest(control, (above) => matches(above, "dialog:modal, :popover-open")))
    return;
  const ended = new AbortController();
  // After the page's own listeners, which go by whether the key has been handled.
  addEventListener("keydown", (event) => event.key === "Escape" && event.preventDefault(), {
    signal: ended.signal,
  });
  addEventListener("keyup", () => ended.abort(), { capture: true, signal: ended.signal });
}

/** The engine leaves these chords to the program around it. */
function undoOrRedo(key: KeyboardEvent): void {
  const letter = key.ctrlKey && !key.altKey && !key.defaultPrevented && key.key.toLowerCase();
  if (letter === "z" || letter === "y")
    document.execCommand(letter === "y" || key.shiftKey ? "redo" : "undo");
}

/** Why an Enter that the page has left to the engine has sent no form, or not with that text. */
function whyUnsubmitted({ lastKey, targets, isSubmitted, rewritten }: Guard): string | undefined {
  if (rewritten)
    return `the page changed the text to ${JSON.stringify(rewritten.value)} before it was submitted`;
  const field = targets.get("keydown")?.at(-1);
  if (!field || lastKey?.defaultPrevented || isSubmitted) return undefined;
  if (field instanceof HTMLTextAreaElement) return "Enter did not submit it, but added a line";
  return field instanceof HTMLInputElement && field.form ? "Enter did not submit the form" : undefined;
}

interface Keys {
  downs: number;
  ups: number;
  submits: boolean;
}

export async function keyed({ downs, ups, submits }: Keys): Promise<Receipt> {
  const guard = armedGuard();
  // A key may take the focus, and with it the rest of the keys, to another frame.
  const hasLeft = () =>
    guard.passed > 0 &&
    (!document.hasFocus() || frameIdOf(focusedElement() ?? document.documentElement) !== undefined);
  const hasCome = await (ups > 0
    ? guard.arrival("keyup", ups, hasLeft)
    : guard.arrival("keydown", downs, hasLeft));
  await nextTask();
  if (guard.lastKey) undoOrRedo(guard.lastKey);
  const isAtRest = await briefly();
  standDown();
  const unseen = isDeaf ? "a page without scripts does not show whether a key has come" : undefined;
  const doubt = unseen ?? (submits ? whyUnsubmitted(guard) : undefined);
  return {
    arrival: downs === 0 && hasCome ? "landed" : arrivalAt(guard),
    whole: guard.stopped === 0 && !doubt,
    is_final: isAtRest && !hasGoal(),
    note: guard.note ?? doubt,
    // A form may empty its fields once it is sent, which undoes nothing.
    post_state: submits ? guard.rewritten : postState(currentSubject().element),
  };
}
