// Scrolling: which box to scroll, where the wheel reaches it, and how far it went.

import { matches } from "../aria/native";
import { roleOf } from "../aria/role";
import { allElements, flatClosest, flatContains, flatParent } from "../dom";
import { frameIdOf } from "../frames";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { uncropped } from "../see/crop";
import { boxOf, overlap, viewport } from "../see/sight";
import { preflight, visible } from "./preflight";
import { centre, elementAt, type Point, pointsOn, reach } from "./reach";
import { type Aimed, begin, currentSubject, type Finding, hold, MET, setGoal, turnTo } from "./subject";

type Axis = "x" | "y";

const MAX_FRAMES = 90;
const SLIGHT_CROP_PX = 20;

function root(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function spareOf(element: Element, axis: Axis): number {
  return axis === "y"
    ? element.scrollHeight - element.clientHeight
    : element.scrollWidth - element.clientWidth;
}

function overflowOf(element: Element, axis: Axis): string {
  return getComputedStyle(element)[axis === "y" ? "overflowY" : "overflowX"];
}

function scrolls(element: Element, axis: Axis): boolean {
  if (spareOf(element, axis) < 1) return false;
  if (element === root()) return true;
  const isViewports = element === document.body && overflowOf(document.documentElement, axis) === "visible";
  return !isViewports && /auto|scroll/.test(overflowOf(element, axis));
}

export function scrollerAround(element: Element | null, axis: Axis): Element | undefined {
  return flatClosest(element, (above) => scrolls(above, axis)) ?? undefined;
}

/** Of the part that fits in the viewport. */
function area(element: Element): number {
  return Math.min(element.clientWidth, innerWidth) * Math.min(element.clientHeight, innerHeight);
}

function largest(elements: Element[]): Element | undefined {
  return elements.sort((a, b) => area(b) - area(a))[0];
}

/** What scrolls for a person who looks at the page: an open dialog's body, the page, or an app's main pane. */
function mainScroller(axis: Axis): Element | undefined {
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const layer = flatClosest(middle, (above) => getComputedStyle(above).position === "fixed");
  const within = (scope?: Element) =>
    largest([...(scope ? [scope] : []), ...allElements(scope)].filter((it) => scrolls(it, axis)));
  return (layer && within(layer)) || (scrolls(root(), axis) ? root() : within());
}

/** A panel stands for the body that fills it, but an article not for a block of code in it. */
function scrollerFor(element: Element, axis: Axis): Element | undefined {
  if (scrolls(element, axis)) return element;
  const inside = largest(allElements(element).filter((it) => scrolls(it, axis)));
  return inside && area(inside) * 3 > area(element) ? inside : (scrollerAround(element, axis) ?? inside);
}

/** None for a map, a chart or a list that takes the wheel by script. */
function scrollerMeantBy(element: Element, axis: Axis, isToEdge: boolean): Element | undefined {
  const scroller = scrollerFor(element, axis);
  if (scroller && flatContains(element, scroller)) return scroller;
  const crops = /hidden/.test(overflowOf(element, axis)) && spareOf(element, axis) > SLIGHT_CROP_PX;
  if (isToEdge) return scroller ?? (crops ? element : undefined);
  const drawing = matches(element, "canvas, svg") ? element : element.querySelector("canvas, svg");
  const isDrawing = drawing !== null && area(drawing) * 2 >= area(element);
  return crops || isDrawing || roleOf(element) === "application" ? undefined : scroller;
}

function positionOf(scroller: Element): Point {
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
}

function describePosition(scroller: Element, axis: Axis): string {
  const name = scroller === root() ? "the page" : describe(scroller);
  return `${name} is at ${axis}=${positionOf(scroller)[axis]} of ${spareOf(scroller, axis)}`;
}

/** Judges a turn of the wheel that the element may take for itself, or leave to the box around it. */
function anyMoveAround(element: Element, axis: Axis): () => Finding {
  const boxes = [element, scrollerAround(element, axis) ?? element];
  const before = boxes.map((box) => positionOf(box)[axis]);
  return () => {
    const moved = boxes.find((box, at) => positionOf(box)[axis] !== before[at]);
    if (moved) return { ...MET, note: describePosition(moved, axis) };
    return { verdict: "unknown", note: "nothing there scrolls, so the page only got the wheel's event" };
  };
}

interface Scroll extends Aimed {
  by: Point;
  edge: "top" | "bottom" | null;
}

/** Core's `Route`. */
type Route =
  | { by: "nothing"; note: string }
  | { by: "script" }
  | { by: "frame"; frame: string }
  | { by: "wheel"; at: Point; distance: Point };

let planned: { scroller: Element; to: Point } | undefined;

export async function prepareScroll(request: Scroll): Promise<Route> {
  const { by, edge, target, force } = request;
  const axis = edge || Math.abs(by.y) >= Math.abs(by.x) ? "y" : "x";
  const element = target ? hold(request) : root();
  if (!target) begin(element);
  else if (!force) preflight(element, [visible]);
  const frame = frameIdOf(element);
  if (frame) return { by: "frame", frame };
  const scroller = target ? scrollerMeantBy(element, axis, edge !== null) : mainScroller(axis);
  const middle = target ? null : elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const inner = middle && (!scroller || area(middle) > area(scroller)) && frameIdOf(middle);
  if (inner) return { by: "frame", frame: inner };
  if (!scroller) {
    if (edge) return { by: "nothing", note: "nothing scrolls: all of it is in view" };
    const at = target ? await reach(element, { checks: [] }) : { x: innerWidth >> 1, y: innerHeight >> 1 };
    setGoal(element, anyMoveAround(element, axis), false);
    return { by: "wheel", at, distance: by };
  }
  turnTo(scroller);
  const from = positionOf(scroller);
  const style = getComputedStyle(scroller);
  // The page takes its direction from its body.
  const { direction } = scroller === root() && document.body ? getComputedStyle(document.body) : style;
  // Right-to-left and bottom-up boxes count from their far end.
  const within = (value: number, spare: number, isReversed: boolean) =>
    isReversed ? Math.min(Math.max(value, -spare), 0) : Math.min(Math.max(value, 0), spare);
  const far = { top: -Infinity, bottom: Infinity };
  const to = {
    x: within(
      from.x + by.x,
      spareOf(scroller, "x"),
      direction === "rtl" || style.flexDirection === "row-reverse",
    ),
    y: within(
      edge ? far[edge] : from.y + by.y,
      spareOf(scroller, "y"),
      style.flexDirection === "column-reverse",
    ),
  };
  const distance = { x: to.x - from.x, y: to.y - from.y };
  if (Math.abs(distance.x) + Math.abs(distance.y) < 1) {
    return { by: "nothing", note: `it goes no further: ${describePosition(scroller, axis)}` };
  }
  planned = { scroller, to };
  setGoal(
    scroller,
    (it) => {
      const now = positionOf(it);
      const note = describePosition(it, axis);
      if (Math.abs(now.x - to.x) + Math.abs(now.y - to.y) <= 2) return { ...MET, note };
      return now.x === from.x && now.y === from.y
        ? { verdict: "unmet", note: `it did not scroll: ${note}` }
        : { verdict: "altered", note };
    },
    false,
  );
  const points = scroller === root() ? pointsOn(document.documentElement) : pointsOn(scroller);
  const reaches = (point: Point) => {
    const hit = elementAt(point);
    return hit !== null && !/^i?frame$/.test(hit.localName) && scrollerAround(hit, axis) === scroller;
  };
  const at = edge ? undefined : points.find(reaches);
  return at ? { by: "wheel", at, distance } : { by: "script" };
}

export function scrollByScript(): Promise<void> {
  planned?.scroller.scrollTo({ left: planned.to.x, top: planned.to.y, behavior: "instant" });
  return nextFrame();
}

/** Waits for the subject to move and come to rest. */
export async function scrolled(): Promise<void> {
  const { element } = currentSubject();
  const isThere = () => JSON.stringify(positionOf(element)) === JSON.stringify(planned?.to);
  for (let frames = 0, still = 0; frames < MAX_FRAMES && still < 4; frames++) {
    const before = JSON.stringify(positionOf(element));
    const wasThere = isThere();
    await nextFrame();
    if (wasThere) return;
    still = JSON.stringify(positionOf(element)) === before ? still + 1 : 0;
  }
}

/** Whether a part of it lies within the viewport, and within each box that crops it. */
function isInView(element: Element): boolean {
  const box = boxOf(element);
  const { width, height } = box;
  const shown = uncropped(element, overlap(box, viewport()));
  return shown.right - shown.left >= Math.min(width, 1) && shown.bottom - shown.top >= Math.min(height, 1);
}

/** Brings the target to the middle of this frame, and returns where it then is. */
export async function scrollIntoView(request: Aimed): Promise<Point> {
  const element = hold(request);
  preflight(element, [visible]);
  const room = {
    width: Math.min(scrollerAround(flatParent(element), "x")?.clientWidth ?? Infinity, innerWidth),
    height: Math.min(scrollerAround(flatParent(element), "y")?.clientHeight ?? Infinity, innerHeight),
  };
  const spot = () => {
    const { x, y, width, height } = boxOf(element);
    return { x: x + Math.min(width, room.width) / 2, y: y + Math.min(height, room.height) / 2 };
  };
  centre(element, spot);
  // A carousel comes to rest on the slide nearest to that, which may be the next.
  const slide =
    !isInView(element) && flatClosest(element, (it) => getComputedStyle(it).scrollSnapAlign !== "none");
  if (slide) slide.scrollIntoView({ block: "nearest", inline: "center", behavior: "instant" });
  setGoal(
    element,
    (it) =>
      isInView(it) ? MET : { verdict: "unmet", note: `no scrolling brings ${describe(it)} into view` },
    false,
  );
  await nextFrame();
  return spot();
}
