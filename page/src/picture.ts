// Measures and scrolls the page for a picture.

import { type Check, preflight, visible } from "./act/preflight";
import { type Query, resolve } from "./locate";
import { uncropped } from "./see/crop";
import { overlap, viewport } from "./see/sight";

interface Size {
  width: number;
  height: number;
}

const RESIZE_LIMIT_MS = 2000;

const hasArea: Check = [
  "visible",
  (element) => {
    const { width, height } = boxOf(element);
    return width * height === 0 && { reason: "it has no area" };
  },
];

function layout(): object {
  const root = document.scrollingElement ?? document.documentElement;
  const width = Math.max(root?.scrollWidth ?? 0, innerWidth);
  const height = Math.max(root?.scrollHeight ?? 0, innerHeight);
  return {
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    document: { x: 0, y: 0, width, height },
    scale: devicePixelRatio,
  };
}

function scrollForPicture({ x, y }: { x: number; y: number }): object {
  scrollTo({ left: x, top: y, behavior: "instant" });
  return layout();
}

/** The element's box, and the part of that which can be drawn at once. */
function revealForPicture({ target }: { target: Query }): { whole: DOMRect; shown: DOMRect } {
  const element = resolve(target);
  preflight(element, [visible, hasArea]);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const whole = boxOf(element);
  const { left, top, right, bottom } = uncropped(
    element,
    window === parent ? whole : overlap(whole, viewport()),
  );
  preflight(element, [
    ["visible", () => (right <= left || bottom <= top) && { reason: "it is clipped away" }],
  ]);
  return { whole, shown: new DOMRect(left, top, right - left, bottom - top) };
}

/** The element's box, or that of its content if it has none of its own. */
function boxOf(element: Element): DOMRect {
  const own = element.getBoundingClientRect();
  if (own.width * own.height > 0) return own;
  const content = new Range();
  content.selectNodeContents(element);
  return content.getBoundingClientRect();
}

/** The viewport's size, once it is the wanted one and the page has had a frame to respond. */
async function resized(wanted: Size): Promise<Size> {
  const limit = performance.now() + RESIZE_LIMIT_MS;
  const nextFrame = () => new Promise(requestAnimationFrame);
  while ((innerWidth !== wanted.width || innerHeight !== wanted.height) && performance.now() < limit)
    await nextFrame();
  await nextFrame();
  return { width: innerWidth, height: innerHeight };
}

export const pictureMethods = { layout, resized, revealForPicture, scrollForPicture };
