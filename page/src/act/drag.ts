// Dragging. The pointer's part is engine input. HTML drag and drop is replayed as DOM events, because the
// engine's own would grab the desktop's pointer.

import { matches } from "../aria/native";
import { flatClosest, flatContains, flatParent } from "../dom";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { listen } from "../listeners";
import { type Query, resolve } from "../locate";
import { isTextControl } from "./fields";
import { armedGuard, arrivalAt, type Receipt, standDown } from "./guard";
import { preflight, stable, visible } from "./preflight";
import { coverOf, elementAt, hitOn, obstruction, type Point, pointsOn } from "./reach";
import { quiet } from "./settle";
import { currentSubject, MET, setGoal } from "./subject";
import { type Cargo, cargoOf, concludeEffect, hasAgreedEffect, proposeEffect, transferOf } from "./transfer";

interface Drag {
  /** Set once the engine has tried to start HTML drag and drop. */
  source?: Element;
  data?: DataTransfer;
  isDropped?: boolean;
  hasEnded?: boolean;
  pressedAt?: Point;
  /** Before the pointer came, and once it had pressed: either may restyle the element. */
  places: Place[];
  /** What the page has added since the press, such as a copy that follows the pointer. */
  added: Set<Node>;
  hasChanged: boolean;
  observer: MutationObserver;
}

const OVERSHOOT_PX = 3;
const HOVER_SHIFT_PX = 4;
const LONGEST_RETURN_MS = 1000;

let drag: Drag | undefined;
let destination: Element | undefined;

listen("pointerdown", ({ clientX: x, clientY: y }) => {
  if (drag) drag.pressedAt = { x, y };
});

listen("input", () => {
  if (drag) drag.hasChanged = true;
});

listen("dragstart", (event) => {
  if (!drag) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const source = event.composedPath().find((node) => node instanceof Element);
  if (!source || drag.source) return;
  const given = event.dataTransfer;
  const data = transferOf({
    items: given?.types.map((type) => [type, given.getData(type)]) ?? [],
    allowed: "uninitialized",
  });
  if (!fire(source, "dragstart", data, { x: event.clientX, y: event.clientY })) return;
  Object.assign(drag, { source, data });
  // From here a page gets no more pointer events.
  armedGuard().isStopping = true;
  source.dispatchEvent(
    new PointerEvent("pointercancel", { bubbles: true, composed: true, pointerId: 1, pointerType: "mouse" }),
  );
});

/** False if the page cancelled it. */
function fire(element: Element, type: string, dataTransfer: DataTransfer, { x, y }: Point): boolean {
  const init = { bubbles: true, cancelable: true, composed: true, view: window, buttons: 1, dataTransfer };
  return element.dispatchEvent(
    new DragEvent(type, { ...init, clientX: x, clientY: y, screenX: x, screenY: y }),
  );
}

/** Checks the destination before anything is pressed. */
export function prepareDrop({ target }: { target: Query }): void {
  destination = resolve(target);
  preflight(destination, [visible]);
}

interface Place {
  edges: number[];
  value: unknown;
}

/** However the page and its panes are scrolled. */
function placeOf(element: Element): Place {
  let { x, y, width, height } = element.getBoundingClientRect();
  for (let above = flatParent(element); above; above = flatParent(above))
    [x, y] = [x + above.scrollLeft, y + above.scrollTop];
  return { edges: [x, y, x + width, y + height], value: (element as HTMLInputElement).value };
}

function hasLeft(element: Element, places: Place[]): boolean {
  const { edges, value } = placeOf(element);
  const isElsewhere = (was: Place) =>
    was.value !== value || was.edges.some((edge, at) => Math.abs(edge - (edges[at] ?? 0)) > HOVER_SHIFT_PX);
  return places.every(isElsewhere);
}

export function beginDrag(): void {
  const { element } = currentSubject();
  // Unlike a click's, this release is meant to land somewhere else.
  armedGuard().intercepts = () => false;
  drag?.observer.disconnect();
  const observer = new MutationObserver((records) => {
    // Hover and focus restyle an element without anything being dragged.
    made.hasChanged ||= records.some(({ attributeName }) => attributeName !== "class");
    for (const { addedNodes } of records) for (const node of addedNodes) made.added.add(node);
  });
  const made: Drag = { hasChanged: false, added: new Set(), observer, places: [placeOf(element)] };
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  drag = made;
  const parent = element.parentNode;
  setGoal(
    element,
    () => {
      if (
        made.isDropped ||
        (!made.source && (element.parentNode !== parent || hasLeft(element, made.places)))
      )
        return MET;
      const note = made.hasChanged
        ? "the page responded, but the element is where it was"
        : "nothing in the page moved";
      return { verdict: made.hasChanged || element instanceof HTMLCanvasElement ? "unknown" : "unmet", note };
    },
    false,
  );
}

/** Gives the page a frame to follow the pointer. Returns the data, if this has become HTML drag and drop. */
export async function dragged(): Promise<Cargo | undefined> {
  const guard = armedGuard();
  await guard.arrival("pointerdown", 1);
  await nextFrame();
  if (drag) drag.places[1] ??= placeOf(currentSubject().element);
  return drag?.data && cargoOf(drag.data);
}

/** A little further along the way. Sortable lists give up an item's place only once its middle is passed. */
function past(point: Point): Point {
  const from = drag?.pressedAt ?? point;
  const onward = (axis: "x" | "y") => {
    const distance = point[axis] - from[axis];
    return point[axis] + (Math.abs(distance) > OVERSHOOT_PX ? Math.sign(distance) * OVERSHOOT_PX : 0);
  };
  return { x: onward("x"), y: onward("y") };
}

/** Whether a fixed header, footer or the like lies over the element there, and not just what is being dragged. */
function isUnderBar(element: Element, point: Point): boolean {
  const hit = elementAt(point);
  if (!hit || flatContains(element, hit)) return false;
  const isCarried = (above: Element) =>
    drag !== undefined && (drag.added.has(above) || above === currentSubject().element);
  return (
    /fixed|sticky/.test(getComputedStyle(coverOf(element, hit)).position) &&
    !flatContains(hit, element) &&
    !flatClosest(hit, isCarried)
  );
}

/** A point on the destination, which what is being dragged may well cover. */
export function aimDrop(): Point {
  const element = destination as Element;
  const isOver = (point: Point) =>
    document.elementsFromPoint(point.x, point.y).includes(element) && !isUnderBar(element, point);
  const middle = () => {
    const point = pointsOn(element).find(isOver);
    return point && [past(point), point].find(isOver);
  };
  if (!middle() && !hitOn(element))
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const point = middle() ?? hitOn(element) ?? pointsOn(element).find((it) => !isUnderBar(element, it));
  preflight(element, [["receives_events", () => !point && obstruction(element)]]);
  return point as Point;
}

/** Plays the destination's part of HTML drag and drop. Says why there was no drop, if there was none. */
export async function drop({ cargo, point }: { cargo: Cargo; point: Point }): Promise<string | undefined> {
  const data = drag?.data ?? transferOf(cargo);
  let over: Element | null = null;
  let isWelcome = false;
  for (let turn = 0; turn < 3; turn++) {
    const now = elementAt(point);
    if (drag?.source) fire(drag.source, "drag", data, point);
    if (now && now !== over) fire(now, "dragenter", data, point);
    if (over && now !== over) fire(over, "dragleave", data, point);
    if (
      turn === 0 &&
      now &&
      destination &&
      !flatContains(destination, now) &&
      !flatContains(now, destination)
    ) {
      fire(now, "dragleave", data, point);
      return `${describe(destination)} is covered by ${describe(now)}`;
    }
    over = now;
    proposeEffect(data);
    isWelcome = over !== null && !fire(over, "dragover", data, point) && hasAgreedEffect(data);
    await nextFrame();
  }
  const text = data.getData("text/plain");
  const field =
    !isWelcome && text && over && isTextControl(over) && matches(over, ":read-write") ? over : undefined;
  isWelcome ||= field !== undefined;
  const isLeftToEngine = over && fire(over, isWelcome ? "drop" : "dragleave", data, point);
  if (field && isLeftToEngine) {
    field.focus();
    getSelection()?.modify("move", "forward", "documentboundary");
    document.execCommand("insertText", false, text);
  }
  // At once, since a dialog of the drop's would keep the host from asking.
  tellSource(isWelcome, point);
  return isWelcome
    ? undefined
    : `${over ? describe(destination ?? over) : "that place"} does not accept the drop`;
}

function tellSource(isDropped: boolean, point: Point): void {
  if (!drag?.source || !drag.data || drag.hasEnded) return;
  drag.hasEnded = true;
  concludeEffect(drag.data, isDropped);
  fire(drag.source, "dragend", drag.data, point);
}

export async function endDrag({ isDropped, point }: { isDropped: boolean; point: Point }): Promise<Receipt> {
  const guard = armedGuard();
  await guard.arrival("pointerup", 1, () => guard.count("pointerdown") === 0);
  tellSource(isDropped, point);
  await nextFrame();
  // What the page refuses may still be sliding back.
  if (stable[1](currentSubject().element)) await quiet({ limitMs: LONGEST_RETURN_MS });
  standDown();
  drag?.observer.disconnect();
  if (drag) drag.isDropped = isDropped;
  drag = destination = undefined;
  return { arrival: arrivalAt(guard), whole: true };
}
