// The agent's part in a click or a hover: aim, see the press land, and report.

import { matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { checkedOf, isDisabled } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { flatClosest, flatContains } from "../dom";
import { AgentError } from "../errors";
import { frameElementOf, frameIdOf } from "../frames";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { type Query, resolve } from "../locate";
import { isOperable } from "../row/place";
import { hasWords } from "../wording";
import { takesText } from "./fields";
import { arm, armedGuard, arrivalAt, type Guard, type Receipt, standDown } from "./guard";
import { type Check, enabled, preflight, stable, visible } from "./preflight";
import {
  centre,
  elementAt,
  hitOn,
  isControl,
  isOn,
  obstruction,
  type Point,
  reach,
  restoreCrops,
  skinOf,
  surfacesOf,
  unzoomed,
} from "./reach";
import { briefly } from "./settle";
import { type Aimed, begin, currentSubject, hasGoal, hold, type Purpose, postState } from "./subject";

declare const WebKitPoint: new (x: number, y: number) => Point;
declare function webkitConvertPointFromNodeToPage(node: Node, point: Point): Point;
declare function webkitConvertPointFromPageToNode(node: Node, point: Point): Point;

/** Of a field and a button with one name, a click means the button. */
const CLICKING: Purpose = { fits: (element) => !takesText(element) };
const NATIVE_PICKERS = "input:is([type=date], [type=datetime-local], [type=color])";

/** A styled checkbox hides itself and shows its label. */
const visibleSomehow: Check = [
  visible[0],
  (element) => !surfacesOf(element).some(isRendered) && visible[1](element),
];
const enabledSomehow: Check = [
  enabled[0],
  (element) =>
    enabled[1](
      (element instanceof HTMLLabelElement && element.control) ||
        element.closest(":disabled:not(fieldset)") ||
        element,
    ),
];

interface Press {
  target?: Query | undefined;
  /** What the page has yet to get of a click that its own response to the press has broken up. */
  owed?: "release" | "click";
  /** The events of this click that the page has had from an earlier try, and is spared. */
  had?: RegExp | undefined;
  wasChecked?: boolean | "mixed" | undefined;
}

let aimed: Press = {};

interface Aim extends Aimed {
  /** From the element's top left corner. */
  offset?: Point | null;
  hover?: boolean;
  drag?: boolean;
}

/** Nothing for an option of a native list, which the pointer cannot reach. */
export async function aim(request: Aim): Promise<Point | undefined> {
  const { target, force, offset, hover } = request;
  const element = hold(request, CLICKING);
  if (
    target &&
    !hover &&
    !request.drag &&
    matches(element, "select option") &&
    element.getClientRects().length === 0
  )
    return undefined;
  if (target && !hover && !request.drag && !force) refuseMention(target, element);
  const checks = force ? [] : [visibleSomehow, stable, ...(hover ? [] : [enabledSomehow])];
  const atOffset = () => {
    const { x, y } = unzoomed(element, element.getBoundingClientRect());
    return { x: Math.floor(x + (offset?.x ?? 0)), y: Math.floor(y + (offset?.y ?? 0)) };
  };
  const exactly = offset && { points: () => [atOffset()], scrolls: [() => centre(element, atOffset)] };
  const point = await reach(element, { checks, ...exactly });
  // A wrapper stands for the control that fills it.
  const taker = !hover && !force && flatClosest(elementAt(point), isControl);
  if (taker && taker !== element && flatContains(element, taker)) preflight(taker, [enabled]);
  expectPress(target);
  return point;
}

/** "Press Continue when you are ready" is not the button, which may be yet to come. */
function refuseMention(target: Query, element: Element): void {
  if (target.by !== "bare" || roleOf(element) !== "paragraph") return;
  const words = (element as HTMLElement).innerText.trim();
  const isSentence =
    /[.!?]$/.test(words) && hasWords(words, target.text) && words.length > 2 * target.text.length;
  if (!isSentence || flatClosest(element, (it) => isOperable(it) || matches(it, "li, tr, [tabindex='0']")))
    return;
  throw new AgentError(
    "ELEMENT_NOT_FOUND",
    `no control matches ${JSON.stringify(target.text)}: it is only mentioned in ${describe(element)}`,
    { suggestion: "To click those words, use `text=`." },
  );
}

function expectPress(target?: Query, had?: RegExp): void {
  const { element, isAsFound } = currentSubject();
  aimed = { target, had, wasChecked: checkedOf(element) };
  const guard = arm((hit, { passed, stopped }) => {
    if (passed === 0) return stopped === 0 && inOnePass(() => isOn(element, hit) && isAsFound());
    const again = element.isConnected ? element : successor();
    return !aimed.owed && again !== undefined && isOn(again, hit);
  });
  guard.intercepts = (event, hit) => {
    const isRepeat = guard.passed === 1 && had?.test(event.type) === true;
    if (!/^(pointer|mouse)up$/.test(event.type) || !element.isConnected || isOn(element, hit))
      return isRepeat;
    // Leaving a field may put an error under it, which pushes the button away.
    const isOfClick = event.type === "pointerup" && (event as PointerEvent).button === 0;
    if (isOfClick && !isCaptured(event, hit) && guard.passed === 1 && hitOn(element)) {
      aimed.owed = "release";
      guard.isStopping = true;
      return true;
    }
    // A menu that opens under the press would take the release for a choice.
    const taker = flatClosest(hit, isControl);
    if (isRepeat || !taker || flatContains(taker, element)) return isRepeat;
    element.dispatchEvent(new (event.constructor as typeof Event)(event.type, event));
    return true;
  };
}

function isCaptured(release: Event, hit: Element): boolean {
  return hit.hasPointerCapture((release as PointerEvent).pointerId);
}

/** The engine makes a click only of a press and a release, so the page is spared a second press. */
export function aimRelease(): Point {
  const { element } = currentSubject();
  const point = hitOn(element);
  preflight(element, [["receives_events", () => !point && obstruction(element)]]);
  expectPress(undefined, aimed.owed === "click" ? /(down|up)$/ : (aimed.had ?? /down$/));
  return point as Point;
}

/** What the target means now that its element has gone. */
function successor(): Element | undefined {
  try {
    const found = aimed.target && resolve(aimed.target, CLICKING.fits);
    return found && found.textContent === currentSubject().element.textContent ? found : undefined;
  } catch {
    return undefined;
  }
}

/** Takes whatever is at a point as the subject, unless that is a frame: then this says where to go on. */
export function aimAt({ point }: { point: Point }): InFrame | undefined {
  const element = elementAt(point);
  if (!element) {
    throw new AgentError("INVALID_ARGS", `the point is outside the viewport of ${innerWidth}×${innerHeight}`);
  }
  const frame = frameIdOf(element);
  if (frame) {
    const inBox = webkitConvertPointFromPageToNode(
      element,
      new WebKitPoint(point.x + scrollX, point.y + scrollY),
    );
    const inset = insetOf(element);
    return { frame, point: { x: inBox.x - inset.x, y: inBox.y - inset.y } };
  }
  begin(element);
  preflight(element, [enabledSomehow]);
  expectPress();
  return undefined;
}

function insetOf(frame: Element): Point {
  const style = getComputedStyle(frame);
  const left = frame.clientLeft + Number.parseFloat(style.paddingLeft);
  const top = frame.clientTop + Number.parseFloat(style.paddingTop);
  return unzoomed(frame, new DOMRect(left, top));
}

interface InFrame {
  frame: string;
  point: Point;
}

/** A child frame's element, and where a point of its viewport is in this one's. */
function framed({ frame, point }: InFrame): [Element, () => Point] {
  const element = frameElementOf(frame);
  const inset = insetOf(element);
  const inViewport = () => {
    const { x, y } = webkitConvertPointFromNodeToPage(
      element,
      new WebKitPoint(point.x + inset.x, point.y + inset.y),
    );
    return { x: Math.round(x - scrollX), y: Math.round(y - scrollY) };
  };
  return [element, inViewport];
}

export function aimThroughFrame(request: InFrame): Promise<Point> {
  const [element, point] = framed(request);
  return reach(element, {
    checks: [visible, stable],
    points: () => [point()],
    scrolls: [() => centre(element, point)],
  });
}

export function centreFrame(request: InFrame): Point {
  const [element, point] = framed(request);
  centre(element, point);
  return point();
}

/** Why a click on the element would have to wait, if it would. Scrolls nothing. */
export function obstacleTo(element: Element): string | undefined {
  for (const [, test] of [visibleSomehow, stable, enabledSomehow]) {
    const problem = test(element);
    if (problem) return problem.reason;
  }
  const problem = hitOn(element) ? undefined : obstruction(element);
  return problem?.occluder && problem.reason;
}

export async function pressed(): Promise<void> {
  await armedGuard().arrival("pointerdown", 1);
  await nextTask();
}

/** The engine makes no click where the node that took the press has gone, as an icon may. */
function hasLostPressedPart({ targets }: Guard, element: Element): boolean {
  const [pressedOn, releasedOn] = ["pointerdown", "pointerup"].map((type) => targets.get(type)?.[0]);
  const isLost = pressedOn?.isConnected === false && isOn(element, releasedOn ?? null);
  return isLost && !isDisabled(element) && hitOn(element) !== undefined;
}

interface Clicks {
  count: number;
  primary: boolean;
  observed: boolean;
}

export async function clicked({ count, primary, observed }: Clicks): Promise<Receipt> {
  const guard = armedGuard();
  const { element } = currentSubject();
  // A native list takes the release for itself.
  const isList = element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
  const isOver = () => isList || guard.count("contextmenu") > 0;
  if (await guard.arrival("pointerdown", 1)) await guard.arrival("pointerup", count, isOver);
  // The first task only ends the dispatch that woke us; its later handlers may schedule more.
  await nextTask();
  const isAtRest = await (observed ? briefly(0) : nextTask().then(() => false));
  const isClicked = guard.targets
    .get("click")
    ?.some((hit) => flatContains(element, hit) || isOn(element, hit));
  const isComplete = guard.stopped === 0 && (!primary || isList || isClicked === true);
  const isSingle = isComplete && primary && !isList && count > 1 && !guard.targets.has("dblclick");
  const isIdle = isClicked && skinOf(element) && checkedOf(element) === aimed.wasChecked;
  if (!isComplete && count === 1 && hasLostPressedPart(guard, element)) aimed.owed = "click";
  const again = primary && !isClicked && !element.isConnected && successor() !== undefined;
  let note = guard.note;
  if (guard.stopped > 0) note = "the first click moved it away, so the rest was stopped";
  else if (isSingle)
    note = "it took the clicks, but the page's response kept them from making a double click";
  else if (isIdle) note = "the box drawn for it took the click, and it has not changed";
  else if (!isComplete) note = "it took the press, and the page's response kept the release from it";
  else if (isList) note ??= "its list does not open: use `select`";
  else if (matches(element, NATIVE_PICKERS)) note ??= "its picker does not open: use `fill`";
  standDown();
  await restoreCrops();
  return {
    arrival: arrivalAt(guard),
    whole: isComplete && !isIdle && !isSingle,
    again,
    is_broken_up: aimed.owed !== undefined,
    is_final: isAtRest && !hasGoal(),
    note,
    post_state: postState(element),
  };
}

export async function hovered(): Promise<Receipt> {
  const guard = armedGuard();
  const { element } = currentSubject();
  await guard.arrival("pointermove", 1);
  await nextTask();
  standDown();
  const moves = guard.targets.get("pointermove");
  const arrival = moves?.some((hit) => isOn(element, hit)) ? "landed" : "stopped";
  return { arrival, whole: true, post_state: postState(element) };
}

/** For `force`, where the pointer cannot reach the subject. */
export function clickDirectly(): void {
  const { element } = currentSubject();
  preflight(element, [[enabled[0], () => matches(element, ":disabled") && enabled[1](element)]]);
  element.dispatchEvent(new PointerEvent("click", { bubbles: true, cancelable: true, composed: true }));
}
