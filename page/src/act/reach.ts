// Finds a point where the pointer really hits an element, scrolling only if it must.

import { matches } from "../aria/native";
import { labelsOf } from "../aria/relations";
import { roleOf } from "../aria/role";
import { isBlank } from "../aria/text";
import { imageOfArea, isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatContains, flatParent, isTickBox } from "../dom";
import { isHandled } from "../handled";
import { describe } from "../identity";
import { nextFrame } from "../lifecycle";
import { CONTROLS } from "../see/kinds";
import { boxOf } from "../see/sight";
import { type Check, type Problem, preflight } from "./preflight";

export interface Point {
  x: number;
  y: number;
}

/** Where to try within a box, as fractions of its size. */
const FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96];
const TALLEST_SKIN = 64;
const SCROLL_BAR_PX = 24;
const SPOTS = FRACTIONS.flatMap((y) => FRACTIONS.map((x) => ({ x, y })));
const PLACES = [
  ["center", "nearest"],
  ["start", "nearest"],
  ["end", "nearest"],
  ["center", "center"],
  ["center", "start"],
  ["center", "end"],
  ["center", "center"],
] as const;

export function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

export function isControl(element: Element): boolean {
  return CONTROLS.has(roleOf(element)) || matches(element, "iframe, [onclick]");
}

/** A tab or menu item often works only through a link within it, which holds all its words. */
function workingPartOf(element: Element): Element | null {
  const link = matches(element, "[role=tab], [role=menuitem]") ? element.querySelector("a") : null;
  const words = link?.textContent?.trim();
  return words && words === element.textContent?.trim() ? link : null;
}

function isUnseen(element: Element): boolean {
  return !element.checkVisibility({ opacityProperty: true }) || element.getBoundingClientRect().width <= 1;
}

/** The small box that a page draws for a checkbox which has no label and cannot itself be seen. */
export function skinOf(element: Element): Element | undefined {
  if (!isTickBox(element) || !isUnseen(element)) return undefined;
  const box = isRendered(element) && labelsOf(element).length === 0 && flatParent(element);
  if (!box || box.getBoundingClientRect().height > TALLEST_SKIN) return undefined;
  return allElements(box).some((inner) => inner !== element && isControl(inner)) ? undefined : box;
}

/** The box that shows a list's choice and takes its presses, where its input only takes the keys. */
function fieldAround(input: HTMLInputElement): Element | undefined {
  const isPassive = (part: Element) => isUnseen(part) || ignoresPointer(part);
  if (roleOf(input) !== "combobox" || !isRendered(input)) return undefined;
  const box = flatClosest(input, (above) => !isPassive(above));
  return box && box !== input && box.getBoundingClientRect().height <= 2 * TALLEST_SKIN ? box : undefined;
}

function ignoresPointer(element: Element): boolean {
  return getComputedStyle(element).pointerEvents === "none";
}

/** The element and what takes a press on its behalf, best first: a link, labels, or the control around it. */
export function surfacesOf(element: Element): Element[] {
  if (element instanceof HTMLInputElement) {
    const skin = skinOf(element) ?? fieldAround(element);
    // The box in an item of a list or tree often leaves the press to the item.
    const item =
      element.type === "checkbox" && ignoresPointer(element) && flatClosest(flatParent(element), isControl);
    return [element, ...labelsOf(element), ...[skin, item].filter((it) => it instanceof Element)];
  }
  if (element instanceof HTMLButtonElement) return [element, ...labelsOf(element)];
  const link = workingPartOf(element);
  if (link) return [link, element];
  const isPassive = !isControl(element) && ignoresPointer(element);
  const owner = isPassive && flatClosest(element, isControl);
  return owner ? [element, owner] : [element];
}

export function isOn(element: Element, hit: Element | null): boolean {
  return flatContains(element, hit) || surfacesOf(element).some((surface) => flatContains(surface, hit));
}

function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return boxesOfArea(element);
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (element instanceof SVGGeometryElement && own.length > 0) return [...own, ...pixelsAlong(element)];
  // The engine counts a list's scroll bar into its options.
  if (element instanceof HTMLOptionElement)
    return own.map(
      ({ x, y, width, height }) => new DOMRect(x, y, Math.max(width - SCROLL_BAR_PX, 4), height),
    );
  if (own.length > 0) return own;
  // Its content floats, is positioned, or stands in its place.
  return [boxOf(element), ...[...element.children].flatMap(boxesOf)];
}

/** A line fills little of its box. */
function pixelsAlong(shape: SVGGeometryElement): DOMRect[] {
  return FRACTIONS.map((share) => {
    const onPath = shape.getPointAtLength(share * shape.getTotalLength());
    const { x, y } = onPath.matrixTransform(shape.getScreenCTM() ?? shape.getCTM() ?? new DOMMatrix());
    return new DOMRect(x - 1, y - 1, 3, 3);
  });
}

function boxesOfArea(area: HTMLAreaElement): DOMRect[] {
  const image = imageOfArea(area)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  const corners = numbers.length === 3 ? numbers.slice(0, 2) : numbers;
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [
    new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left || 1, Math.max(...ys) - top || 1),
  ];
}

/** The engine measures an element in units of its own CSS `zoom`, but the pointer in those of the viewport. */
export function unzoomed(element: Element, { x, y, width, height }: DOMRect): DOMRect {
  let zoom = 1;
  for (let above: Element | null = element; above; above = flatParent(above)) {
    zoom *= Number(getComputedStyle(above).zoom) || 1;
  }
  return new DOMRect(x * zoom, y * zoom, width * zoom, height * zoom);
}

/** Whole pixels, as the engine rounds to them, within the part of each box that is in the viewport. */
export function pointsOn(element: Element): Point[] {
  return surfacesOf(element)
    .flatMap((surface) => boxesOf(surface).map((box) => unzoomed(surface, box)))
    .flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const width = Math.min(box.right, innerWidth) - left;
      const height = Math.min(box.bottom, innerHeight) - top;
      if (width <= 0 || height <= 0) return [];
      return SPOTS.map(({ x, y }) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }));
    });
}

/** A tall tree item has only its first line to itself, and a label only the words before its link. */
function pointsOnFirstWords(element: Element): Point[] {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && isBlank(texts.currentNode.nodeValue ?? ""));
  if (!(texts.currentNode instanceof Text)) return [];
  const { x, y, width, height } = unzoomed(element, boxOf(texts.currentNode));
  return [{ x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) }];
}

/** Whether a part of the element would take a press for an end of its own, as a row's Delete or label does. */
function isControlWithin(element: Element, part: Element): boolean {
  if (isControl(part)) return true;
  const takesPress = isHandled(part) || (part instanceof HTMLLabelElement && part.control !== null);
  return takesPress && part.textContent.trim() !== element.textContent.trim();
}

/** A point that hits the element and no control within it. */
export function hitOn(element: Element, exactly?: Point[]): Point | undefined {
  const surfaces = surfacesOf(element);
  const inner = new Map<Element, Point>();
  const isFree = (point: Point) => {
    const hit = elementAt(point);
    if (!isOn(element, hit)) return false;
    const taker = flatClosest(
      hit,
      (above) => surfaces.includes(above) || isControlWithin(element, above),
    ) as Element;
    // An item does not stand for the items below it.
    const isNested = isControl(element) && roleOf(taker) === roleOf(element);
    if (!inner.has(taker) && !isNested) inner.set(taker, point);
    return surfaces.includes(taker);
  };
  const free = exactly
    ? exactly.find(isFree)
    : (pointsOn(element).find(isFree) ?? surfaces.flatMap(pointsOnFirstWords).find(isFree));
  // A mere wrapper stands for what fills it.
  return free ?? (element instanceof HTMLInputElement ? undefined : inner.values().next().value);
}

/** The whole banner or dialog that `hit` is a part of. */
export function coverOf(element: Element, hit: Element): Element {
  let cover = hit;
  for (let above: Element | null = hit; above && !flatContains(above, element); above = flatParent(above)) {
    if (/^(fixed|sticky|absolute)$/.test(getComputedStyle(above).position)) cover = above;
  }
  return cover;
}

export function obstruction(element: Element, points = pointsOn(element)): Problem {
  const hits = points.flatMap((point) => elementAt(point) ?? []);
  const hit = hits.find((candidate) => !flatContains(candidate, element));
  if (hit) {
    const occluder = coverOf(element, hit);
    return { reason: `it is covered by ${describe(occluder)}`, occluder };
  }
  if (hits.length === 0) return { reason: "it has no size, or is outside the viewport" };
  return { reason: "it is inert, clipped, or ignores the pointer" };
}

export interface Approach {
  checks: Check[];
  points?: () => Point[];
  /** The ways to bring it into view, in order. */
  scrolls?: (() => void)[];
}

/** Preflights an element and returns a point that hits it. */
export async function reach(element: Element, approach: Approach): Promise<Point> {
  const { checks, points, scrolls = scrollsTo(element) } = approach;
  scrolledCrops = [];
  preflight(element, checks);
  let hit = hitOn(element, points?.());
  if (hit) return hit;
  const before = JSON.stringify(boxOf(element));
  notingCrops(element, () => {
    for (const scroll of scrolls) {
      scroll();
      if (hitOn(element, points?.())) break;
    }
  });
  // The page hears of a scroll at its next frame, and may then close a menu or reuse a row.
  if (JSON.stringify(boxOf(element)) !== before) await nextFrame();
  const receivesEvents = () => {
    hit = hitOn(element, points?.());
    return !hit && obstruction(element, points?.());
  };
  preflight(element, [...checks, ["receives_events", receivesEvents]]);
  return hit as unknown as Point;
}

/** The boxes that a person cannot scroll sideways and we have, with where from and where to. */
let scrolledCrops: { box: Element; from: number; to: number }[] = [];

function notingCrops(element: Element, scroll: () => void): void {
  const crops: { box: Element; from: number }[] = [];
  for (let box = flatParent(element); box; box = flatParent(box)) {
    if (getComputedStyle(box).overflowX === "hidden") crops.push({ box, from: box.scrollLeft });
  }
  scroll();
  scrolledCrops = crops
    .map((crop) => ({ ...crop, to: crop.box.scrollLeft }))
    .filter(({ from, to }) => from !== to);
}

/** A carousel that we have scrolled to reach a slide would show the wrong ones from then on. */
export async function restoreCrops(): Promise<void> {
  // By then a smooth scroll of the page's own has begun.
  if (scrolledCrops.length > 0) await nextFrame().then(nextFrame);
  for (const { box, from, to } of scrolledCrops.splice(0)) {
    if (box.scrollLeft === to) box.scrollTo({ left: from, behavior: "instant" });
  }
}

function scrollsTo(element: Element): (() => void)[] {
  const drawn = surfacesOf(element).findLast(isRendered) ?? element;
  const boxed = drawn instanceof HTMLAreaElement ? imageOfArea(drawn) : drawn;
  const shown = boxed?.getClientRects().length ? boxed : (boxed?.firstElementChild ?? boxed);
  // A sticky header or column may lie over any one place.
  return PLACES.map(
    ([block, inline]) =>
      () =>
        shown?.scrollIntoView({ block, inline, behavior: "instant" }),
  );
}

/** Scrolls everything around the element so that a point on it is as central as it can be. */
export function centre(element: Element, point: () => Point): void {
  const scroll = (scroller: Element | Window, { x, y, width, height }: DOMRect) =>
    scroller.scrollBy({
      left: point().x - x - width / 2,
      top: point().y - y - height / 2,
      behavior: "instant",
    });
  for (let above = flatParent(element); above; above = flatParent(above)) {
    if (above !== document.scrollingElement) scroll(above, above.getBoundingClientRect());
  }
  scroll(window, new DOMRect(0, 0, innerWidth, innerHeight));
}
