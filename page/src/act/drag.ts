// Dragging. The pointer's part is engine input. HTML drag and drop is replayed as DOM events, because the
// engine's own would grab the desktop's pointer.

import { flatContains } from "../dom";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { listen } from "../listeners";
import { type Query, resolve } from "../locate";
import { armedGuard, arrivalAt, type Receipt, standDown } from "./guard";
import { preflight, visible } from "./preflight";
import { elementAt, hitOn, type Point, pointsOn } from "./reach";
import { currentSubject, MET, setGoal } from "./subject";

type Cargo = [type: string, data: string][];

interface Drag {
  /** Set once the engine has tried to start HTML drag and drop. */
  source?: Element;
  data?: DataTransfer;
  isDropped?: boolean;
  pressedAt?: Point;
  hasChanged: boolean;
  observer: MutationObserver;
}

const OVERSHOOT_PX = 3;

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
  const data = transferOf(given?.types.map((type) => [type, given.getData(type)]) ?? []);
  if (!fire(source, "dragstart", data, { x: event.clientX, y: event.clientY })) return;
  Object.assign(drag, { source, data });
  // From here a page gets no more pointer events.
  armedGuard().isStopping = true;
  source.dispatchEvent(
    new PointerEvent("pointercancel", { bubbles: true, composed: true, pointerId: 1, pointerType: "mouse" }),
  );
});

function transferOf(cargo: Cargo): DataTransfer {
  const data = new DataTransfer();
  for (const [type, text] of cargo) data.setData(type, text);
  return data;
}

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

export function beginDrag(): void {
  const { element } = currentSubject();
  // Unlike a click's, this release is meant to land somewhere else.
  armedGuard().intercepts = () => false;
  drag?.observer.disconnect();
  const observer = new MutationObserver((records) => {
    // Hover and focus restyle an element without anything being dragged.
    made.hasChanged ||= records.some(({ attributeName }) => attributeName !== "class");
  });
  const made: Drag = { hasChanged: false, observer };
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  drag = made;
  const place = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return JSON.stringify([x + scrollX, y + scrollY, width, height, (element as HTMLInputElement).value]);
  };
  const [before, parent] = [place(), element.parentNode];
  setGoal(
    element,
    () => {
      if (made.isDropped || (!made.source && (element.parentNode !== parent || place() !== before)))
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
  const data = drag?.data;
  return data?.types.map((type) => [type, data.getData(type)]);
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

/** A point on the destination, which what is being dragged may well cover. */
export function aimDrop(): Point {
  const element = destination as Element;
  const isOver = ({ x, y }: Point) => document.elementsFromPoint(x, y).includes(element);
  const middle = () => {
    const point = pointsOn(element).find(isOver);
    return point && [past(point), point].find(isOver);
  };
  if (!middle() && !hitOn(element))
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const point = middle() ?? hitOn(element) ?? pointsOn(element)[0];
  preflight(element, [["receives_events", () => !point && { reason: "it is outside the viewport" }]]);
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
    isWelcome = over !== null && !fire(over, "dragover", data, point);
    await nextFrame();
  }
  if (over) fire(over, isWelcome ? "drop" : "dragleave", data, point);
  return isWelcome
    ? undefined
    : `${over ? describe(destination ?? over) : "that place"} does not accept the drop`;
}

export async function endDrag({ isDropped, point }: { isDropped: boolean; point: Point }): Promise<Receipt> {
  const guard = armedGuard();
  await guard.arrival("pointerup", 1, () => guard.count("pointerdown") === 0);
  if (drag?.source && drag.data) fire(drag.source, "dragend", drag.data, point);
  await nextFrame();
  standDown();
  drag?.observer.disconnect();
  if (drag) drag.isDropped = isDropped;
  drag = destination = undefined;
  return { arrival: arrivalAt(guard), whole: true };
}
