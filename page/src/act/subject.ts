// The element that the action in progress is about, and reading back what became of it.

import { nameOf } from "../aria/name";
import { inOnePass } from "../aria/pass";
import { looseLabelOf } from "../aria/relations";
import { roleOf } from "../aria/role";
import { statesOf, valueOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest } from "../dom";
import { elementOf, idOf } from "../elements";
import { AgentError } from "../errors";
import { changeSince, describe, type Identity, isStillNamed, twinsOf } from "../identity";
import { isRef, type Query, resolve, shownFor } from "../locate";
import { noteActionIn, rowOf } from "../row/record";
import { briefly, trackWork } from "./settle";

/** What an action needs of its element. */
export interface Purpose {
  fits(element: Element): boolean;
  /** Completes "button "Go" …". Without it, an element that does not fit is taken as it is. */
  refusal?: string;
}

/** No target means the subject. */
export interface Aimed {
  target?: Query;
  force?: boolean;
}

/** Core's `Finding`. */
export interface Finding {
  verdict: "met" | "reformatted" | "altered" | "unmet" | "unknown";
  note?: string | undefined;
}

export const MET: Finding = { verdict: "met" };

interface Subject {
  element: Element;
  /** Whether it still is what the target meant. */
  isAsFound(): boolean;
  shown?: Identity | undefined;
  /** What the target itself named, which may only stand for the element. */
  named?: Element;
}

interface Goal {
  element: Element;
  identity: Identity;
  judge(element: Element): Finding;
}

let subject: Subject | undefined;
let goal: Goal | undefined;

export function hasSubject(): boolean {
  return subject !== undefined;
}

export function currentSubject(): Subject {
  if (!subject) throw new Error("no action is in progress");
  return subject;
}

/** Makes the target's element the subject, or else the control that this stands for. */
export function hold({ target }: Aimed, purpose?: Purpose): Element {
  if (!target) return currentSubject().element;
  return inOnePass(() => {
    const found = resolve(target, purpose?.fits);
    const element = purpose ? controlFor(found, purpose) : found;
    begin(element);
    currentSubject().named = found;
    if (isRef(target)) {
      const shown = shownFor(target);
      currentSubject().isAsFound = () => !changeSince(shown, found);
      currentSubject().shown = shown;
      noteActionIn(shown.row, found);
    }
    return element;
  });
}

export function begin(element: Element): void {
  goal = subject = undefined;
  trackWork();
  turnTo(element);
}

/** Makes another element the subject, on the way to the same goal. */
export function turnTo(element: Element): void {
  const name = nameOf(element);
  subject = {
    element,
    shown: subject?.element === element ? subject.shown : undefined,
    isAsFound: () => nameOf(element) === "" || isStillNamed(element, name),
  };
}

function controlFor(found: Element, { fits, refusal }: Purpose): Element {
  if (fits(found) || !refusal) return found;
  const label = found.closest("label");
  const before = label?.previousElementSibling;
  const labelled = before && looseLabelOf(before) ? before : label?.control;
  if (labelled && fits(labelled)) return labelled;
  const inside = allElements(found).filter(fits);
  const shown = inside.length > 1 ? inside.filter(isRendered) : inside;
  // Text inside a control stands for it. A control inside another does not.
  const around = /^(generic|none|paragraph|img)$/.test(roleOf(found)) && flatClosest(found, fits);
  const control = shown.length === 1 ? shown[0] : around;
  if (!control) throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(found)} ${refusal}`);
  return control;
}

/** Says how `readBack` tells whether the action worked. `mayMove` where a list may hand its node to another row. */
export function setGoal<E extends Element>(element: E, judge: (element: E) => Finding, mayMove = true): void {
  const shown = subject?.shown && elementOf(subject.shown.id) === element ? subject.shown : undefined;
  const identity = inOnePass(() => ({
    id: idOf(element),
    role: roleOf(element),
    name: nameOf(element),
    row: mayMove ? (shown?.row ?? rowOf(element, false)) : "",
  }));
  goal = { element, identity, judge: judge as Goal["judge"] };
}

export function hasGoal(): boolean {
  return goal !== undefined;
}

export async function readBack(): Promise<ReturnType<typeof readBackNow> & { is_final: boolean }> {
  const isAtRest = await briefly();
  return { ...readBackNow(), is_final: isAtRest };
}

/** For a page that has settled. */
export function readBackNow(): Partial<Finding> & { post_state?: object | undefined } {
  if (!goal) return { post_state: postState(currentSubject().element) };
  const { element, identity, judge } = goal;
  return inOnePass(() => {
    const findingOn = (it: Element) => ({ ...judge(it), post_state: postState(it) });
    const own = element.isConnected ? findingOn(element) : undefined;
    if (own && (own.verdict !== "unmet" || !changeSince(identity, element))) return own;
    const [twin, another] = twinsOf(identity, true);
    if (twin && !another && twin.localName === element.localName) return findingOn(twin);
    return { verdict: "unknown", note: "not read back: the page has removed or changed the element" };
  });
}

/** Core's `PostState`. */
export interface PostState {
  role: string;
  name: string;
  value: string | undefined;
  states: string[];
}

export function postState(element: Element): PostState | undefined {
  if (!element.isConnected) return undefined;
  return inOnePass(() => ({
    role: roleOf(element),
    name: nameOf(element),
    value: valueOf(element),
    states: statesOf(element),
  }));
}

/** For a value that only a native popup could set. Frameworks listen for these two. */
export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The field whose `change` event has yet to come. */
let uncommitted: Element | undefined;

function noteChange(): void {
  uncommitted = undefined;
}

export function watchForChange(element: Element): void {
  uncommitted = element;
  element.addEventListener("change", noteChange);
}

/** A real edit sends `change` only when the focus leaves. This sends it now, unless the field has had it. */
export function commitChange(element: Element): void {
  if (uncommitted !== element || !("value" in element)) return;
  // Once a script has changed the value, the engine sends no second one.
  const { value } = element;
  element.value = value ? "" : "0";
  element.value = value;
  element.dispatchEvent(new Event("change", { bubbles: true }));
}
