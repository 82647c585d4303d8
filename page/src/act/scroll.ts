// Scrolling: which box to scroll, where the wheel reaches it, and how far it went.

import { allElements, flatClosest, flatParent } from "../dom";
import { frameIdOf } from "../frames";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { boxOf } from "../see/sight";
import { preflight, visible } from "./preflight";
import { centre, elementAt, type Point, pointsOn, reach } from "./reach";
import { type Aimed, begin, currentSubject, hold, MET, setGoal, turnTo } from "./subject";

type Axis = "x" | "y";

const MAX_FRAMES = 90;

function root(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrolls(element: Element, axis: Axis): boolean {
  const spare =
    axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (spare < 1) return false;
  const overflowOf = (it: Element) => getComputedStyle(it)[axis === "y" ? "overflowY" : "overflowX"];
  if (element === root()) return true;
  const isViewports = element === document.body && overflowOf(document.documentElement) === "visible";
  return !isViewports && /auto|scroll/.test(overflowOf(element));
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

function positionOf(scroller: Element): Point {
  return { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
}

function describePosition(scroller: Element, axis: Axis): string {
  const end =
    axis === "y"
      ? scroller.scrollHeight - scroller.clientHeight
      : scroller.scrollWidth - scroller.clientWidth;
  const name = scroller === root() ? "the page" : describe(scroller);
  return `${name} is at ${axis}=${positionOf(scroller)[axis]} of ${end}`;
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
  const isSurface = target && !edge && /^(canvas|svg)$/.test(element.localName);
  const scroller = isSurface ? undefined : target ? scrollerFor(element, axis) : mainScroller(axis);
  const middle = target ? null : elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const inner = middle && (!scroller || area(middle) > area(scroller)) && frameIdOf(middle);
  if (inner) return { by: "frame", frame: inner };
  if (!scroller) {
    if (edge) return { by: "nothing", note: "nothing scrolls: all of it is in view" };
    // A map or a chart takes the wheel without scrolling.
    const at = target ? await reach(element, { checks: [] }) : { x: innerWidth >> 1, y: innerHeight >> 1 };
    setGoal(
      element,
      () => ({ verdict: "unknown", note: "nothing there scrolls, so the page only got the wheel's event" }),
      false,
    );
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
      scroller.scrollWidth - scroller.clientWidth,
      direction === "rtl" || style.flexDirection === "row-reverse",
    ),
    y: within(
      edge ? far[edge] : from.y + by.y,
      scroller.scrollHeight - scroller.clientHeight,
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
  setGoal(
    element,
    (it) => {
      const { left, right, top, bottom } = boxOf(it);
      const isInView = right >= 0 && left <= innerWidth && bottom >= 0 && top <= innerHeight;
      return isInView ? MET : { verdict: "unmet", note: `no scrolling brings ${describe(it)} into view` };
    },
    false,
  );
  await nextFrame();
  return spot();
}
