// Finds a point where the pointer really hits an element.

import { flatContains } from "../dom";
import { frameElementOf } from "../frames";
import { describe } from "../identity";
import { type Query, resolve } from "../locate";
import { expectInput } from "./guard";
import { type Check, enabled, preflight, stable, visible } from "./preflight";

interface Point {
  x: number;
  y: number;
}

declare const WebKitPoint: new (x: number, y: number) => Point;
declare function webkitConvertPointFromNodeToPage(node: Node, point: Point): Point;

/** Where to try within a box, as fractions of its size. */
const SPOTS = [0.5, 0.2, 0.8].flatMap((y) => [0.5, 0.2, 0.8].map((x) => ({ x, y })));

export function aim({ target, presses }: { target: Query; presses: number }): Point {
  const element = resolve(target);
  const point = reach(element, () => pointsOn(element), [visible, stable, enabled]);
  expectInput(element, "pointerup", presses);
  return point;
}

/** Why a click on the element would have to wait, if it would. Scrolls nothing. */
export function obstacleTo(element: Element): string | undefined {
  for (const [, test] of [visible, stable, enabled]) {
    const problem = test(element);
    if (problem) return problem.reason;
  }
  const hits = pointsOn(element).map(elementAt);
  const cover = hits.some((hit) => flatContains(element, hit)) ? undefined : hits.find(Boolean);
  return cover ? `it is covered by ${describe(cover)}` : undefined;
}

/** Carries a point in a child frame's viewport into this one's. */
export function aimThroughFrame({ frame, point }: { frame: string; point: Point }): Point {
  const element = frameElementOf(frame);
  const style = getComputedStyle(element);
  const inBox = new WebKitPoint(
    point.x + element.clientLeft + Number.parseFloat(style.paddingLeft),
    point.y + element.clientTop + Number.parseFloat(style.paddingTop),
  );
  const inViewport = () => {
    const { x, y } = webkitConvertPointFromNodeToPage(element, inBox);
    return [{ x: Math.floor(x - scrollX), y: Math.floor(y - scrollY) }];
  };
  return reach(element, inViewport, [visible, stable]);
}

/** Preflights an element and returns one of `points` that hits it, scrolling only if none does. */
function reach(element: Element, points: () => Point[], checks: Check[]): Point {
  let hit: Point | undefined;
  const findHit = () => points().find((point) => flatContains(element, elementAt(point)));
  const receivesEvents: Check[1] = () => {
    hit = findHit();
    for (const block of ["center", "start", "end"] as const) {
      if (hit) break;
      element.scrollIntoView({ block, inline: "center", behavior: "instant" });
      hit = findHit();
    }
    if (hit) return false;
    const occluder = points().map(elementAt).find(Boolean) ?? undefined;
    return {
      reason: occluder ? `it is covered by ${describe(occluder)}` : "it is outside the viewport",
      occluder,
    };
  };
  preflight(element, [...checks, ["receives_events", receivesEvents]]);
  return hit as Point;
}

/** Whole pixels, as the engine rounds to them, within the part of each box that is in the viewport. */
function pointsOn(element: Element): Point[] {
  return [...element.getClientRects()].flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) return [];
    return SPOTS.map(({ x, y }) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }));
  });
}

function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}
