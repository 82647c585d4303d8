// Whether a person can see what is laid out: the part of the answer that an element hands down to its content.

import { childrenOf, contains, matches } from "../aria/native";
import { Aspect, styleOf } from "../aria/styles";
import { leavesNothing } from "./clip-path";
import type { Bounds, Placement } from "./node";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where content can be seen, after any scrolling that a person can do. */
interface Region {
  /** Outside it, content has been put away. */
  reach: Box;
  /** Outside it, content waits its turn, like the next slide of a carousel. */
  crop: Box;
}

export interface Sight {
  readonly visible: boolean;
  readonly opacity: number;
  /** Blurred, turned away, or transparent until it is scrolled to. */
  readonly waiting: boolean;
  /** Content may lie outside its region, so each piece has to be measured. */
  readonly doubtful: boolean;
  readonly region: Region;
  /** Positioned descendants escape the overflow of ancestors that are not their containing block. */
  readonly absoluteRegion: Region;
  readonly fixedRegion: Region;
  /** The nearest ancestor with a scroll bar. */
  readonly scroller?: Element;
}

/** "pending" content is kept with a mark; text that is "faded" or "away" is left out. */
export type Verdict = "seen" | "pending" | "faded" | "away";

const FAINTEST = 0.05;
const BLURRIEST_PX = 4;
/** A page that has to be scrolled further sideways than this is hiding something there. */
const FURTHEST_SIDEWAYS_PX = 4000;
const LONGEST_FADE_MS = 3000;
const NOWHERE: Box = { left: 0, top: 0, right: 0, bottom: 0 };
const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const PLACED = Aspect.visibility | Aspect.fade | Aspect.place | Aspect.clip | Aspect.overflow;

export function viewport(): Box {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function overlap(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether a letter fits in the box. */
export function isRoomy(box: Box): boolean {
  return box.right - box.left > 1.5 && box.bottom - box.top > 2.5;
}

function encloses(outer: Box, inner: Box): boolean {
  return (
    inner.left >= outer.left - 1 &&
    inner.top >= outer.top - 1 &&
    inner.right <= outer.right + 1 &&
    inner.bottom <= outer.bottom + 1
  );
}

export function sightOfPage(): Sight {
  const root = document.documentElement;
  const view = viewport();
  const spare = Math.max(0, (document.scrollingElement ?? root).scrollWidth - root.clientWidth);
  const scrollsLeft = spare > 0 && styleOf(document.body ?? root).direction === "rtl";
  const locked = spare > 0 && /hidden|clip/.test(styleOf(viewportScroller()).overflowX);
  const left = -scrollX - (scrollsLeft ? spare : 0);
  const sideways = locked ? 0 : FURTHEST_SIDEWAYS_PX;
  const region = {
    reach: { left, top: -scrollY, right: left + view.right + spare, bottom: Infinity },
    crop: { ...EVERYWHERE, left: -sideways, right: view.right + sideways },
  };
  const fixedRegion = { reach: view, crop: view };
  return {
    visible: true,
    opacity: 1,
    waiting: false,
    doubtful: false,
    region,
    absoluteRegion: region,
    fixedRegion,
  };
}

/** The element whose `overflow` applies to the viewport and not to itself. */
function viewportScroller(): Element {
  const root = document.documentElement;
  return document.body && styleOf(root).overflow === "visible" ? document.body : root;
}

/** The sight of the element's content, given that of its parent's. */
export function sightInside(element: Element, aspects: number, display: string, outer: Sight): Sight {
  if (!(aspects & PLACED)) return outer;
  const style = styleOf(element);
  let sight = outer;
  if (aspects & Aspect.visibility && (style.visibility === "visible") !== sight.visible) {
    sight = { ...sight, visible: !sight.visible };
  }
  if (display === "contents" || !(sight.visible || aspects & Aspect.holdsMore)) return sight;
  if (aspects & Aspect.fade) sight = faded(element, style, sight);
  const position = aspects & (Aspect.place | Aspect.clip) ? style.position : "static";
  const transformed = (aspects & Aspect.place) !== 0 && style.transform !== "none";
  if (aspects & Aspect.place) sight = placed(element, position, display, sight);
  if ((position !== "static" || transformed) && isTurnedAway(element)) sight = { ...sight, waiting: true };
  if (aspects & Aspect.clip && isClippedAway(element, style, position)) {
    const region = { reach: NOWHERE, crop: NOWHERE };
    return { ...sight, doubtful: true, region, absoluteRegion: region, fixedRegion: region };
  }
  if (aspects & Aspect.overflow && display !== "inline" && style.overflow !== "visible") {
    sight = overflowed(element, style, sight);
  }
  if (position !== "static" || transformed) {
    sight = {
      ...sight,
      absoluteRegion: sight.region,
      fixedRegion: transformed ? sight.region : sight.fixedRegion,
    };
  }
  return sight;
}

function faded(element: Element, style: CSSStyleDeclaration, sight: Sight): Sight {
  const filter = /opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1;
  const own = Number(style.opacity) * Number(filter);
  if (own > FAINTEST && Number(/blur\(([\d.]+)/.exec(style.filter)?.[1]) >= BLURRIEST_PX)
    return { ...sight, waiting: true };
  if (own === 1 || (own * sight.opacity <= FAINTEST && isArriving(element, "opacity"))) return sight;
  const waiting =
    own <= FAINTEST &&
    element.getBoundingClientRect().top >= innerHeight &&
    (style.transitionDuration !== "0s" || style.transform !== "none");
  return waiting ? { ...sight, waiting } : { ...sight, opacity: sight.opacity * own };
}

/** Whether a short animation of the property is under way that does not end on zero. */
function isArriving(element: Element, property: string): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
    const frames = effect.getKeyframes().filter((frame) => property in frame);
    const last = frames.at(-1);
    const endsOnZero = last?.computedOffset === 1 && Number(last[property]) <= FAINTEST;
    return last !== undefined && !endsOnZero && Number(effect.getComputedTiming().endTime) <= LONGEST_FADE_MS;
  });
}

function placed(element: Element, position: string, display: string, outer: Sight): Sight {
  let sight = outer;
  if (position === "fixed" || position === "absolute") {
    const inTopLayer = matches(element, ":modal, :popover-open");
    const containing = inTopLayer ? sightOfPage() : sight;
    sight = { ...sight, region: position === "fixed" ? containing.fixedRegion : containing.absoluteRegion };
    if (inTopLayer) sight = { ...sight, opacity: Number(styleOf(element).opacity) || containing.opacity };
  }
  if (position !== "static" && Number(styleOf(element).zIndex) < 0 && isBuried(element))
    return { ...sight, opacity: 0 };
  if (sight.doubtful) return sight;
  const box = element.getBoundingClientRect();
  const { reach, crop } = sight.region;
  const inPlace =
    encloses(reach, box) &&
    encloses(crop, box) &&
    box.height * 3 >= ((element as HTMLElement).offsetHeight ?? 0) &&
    isRoomy(box) &&
    (display === "inline" || !/^-|\d{3}/.test(styleOf(element).textIndent));
  if (inPlace) return sight;
  if (!isArriving(element, "transform")) return { ...sight, doubtful: true };
  return { ...sight, region: { reach: EVERYWHERE, crop: EVERYWHERE } };
}

/** The far side of a card that flips. */
function isTurnedAway(element: Element): boolean {
  if (styleOf(element).backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix(styleOf(element).transform);
  for (
    let above = element.parentElement;
    above && styleOf(above).transformStyle === "preserve-3d";
    above = above.parentElement
  )
    turn = new DOMMatrix(styleOf(above).transform).multiply(turn);
  return turn.m33 < 0;
}

/** Whether an element that is stacked below the page lies wholly under something opaque. */
function isBuried(element: Element): boolean {
  const box = element.getBoundingClientRect();
  const covers = (other: Element) =>
    other !== element &&
    (other instanceof HTMLImageElement || styleOf(other).backgroundColor.startsWith("rgb(")) &&
    encloses(other.getBoundingClientRect(), box);
  // It is stacked within the nearest ancestor that has a stacking order, and above that one's background.
  for (
    let above = element.parentElement;
    above && above !== document.documentElement;
    above = above.parentElement
  ) {
    if (
      childrenOf(above)
        .slice(0, 50)
        .some((child) => !contains(child, element) && covers(child))
    )
      return true;
    const { zIndex, position, transform, isolation, opacity } = styleOf(above);
    const stacks =
      zIndex !== "auto" ||
      /fixed|sticky/.test(position) ||
      transform !== "none" ||
      isolation !== "auto" ||
      opacity !== "1";
    if (stacks || above === document.body) return false;
    if (covers(above)) return true;
  }
  return false;
}

function isClippedAway(element: Element, style: CSSStyleDeclaration, position: string): boolean {
  if (leavesNothing(style.clipPath, element)) return true;
  if (position !== "absolute" && position !== "fixed") return false;
  const edges = /^rect\((.*)\)/.exec(style.clip)?.[1]?.split(",").map(Number.parseFloat);
  const [top = 0, right = Infinity, bottom = Infinity, left = 0] = edges ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

function overflowed(element: Element, style: CSSStyleDeclaration, sight: Sight): Sight {
  if (element === document.documentElement || element === viewportScroller()) return sight;
  // Form controls and pictures clip their own insides, which the walk does not measure.
  if (!element.firstChild && !element.shadowRoot) return sight;
  const box = element.getBoundingClientRect();
  const spareX = element.scrollWidth - element.clientWidth;
  const spareY = element.scrollHeight - element.clientHeight;
  const scrollsX = spareX > 1 && /auto|scroll/.test(style.overflowX);
  const scrollsY = spareY > 1 && /auto|scroll/.test(style.overflowY);
  const edge = (scrolls: boolean, overflow: string, spare: number) =>
    overflow === "visible" ? Infinity : scrolls ? spare : 0;
  const [x, y] = [edge(scrollsX, style.overflowX, spareX), edge(scrollsY, style.overflowY, spareY)];
  const above = scrollsY && !style.flexDirection.endsWith("reverse") ? element.scrollTop : y;
  const extent = { left: box.left - x, top: box.top - above, right: box.right + x, bottom: box.bottom + y };

  const shut = (x !== Infinity && box.width <= 1.5) || (y !== Infinity && box.height <= 1.5);
  if (shut) {
    if (isArriving(element, "height")) return sight;
    return { ...sight, doubtful: true, region: { reach: NOWHERE, crop: NOWHERE } };
  }
  if (scrollsX || scrollsY) {
    if (sight.doubtful && placeOf(box, sight) !== "seen") return sight;
    return { ...sight, doubtful: false, scroller: element, region: { reach: extent, crop: extent } };
  }
  const doubtful = sight.doubtful || spareX > 1 || spareY > 1;
  return {
    ...sight,
    doubtful,
    region: { reach: sight.region.reach, crop: overlap(sight.region.crop, extent) },
  };
}

function placeOf(box: Box, { region }: Sight): Verdict {
  if (!isRoomy(overlap(box, region.reach))) return "away";
  return isRoomy(overlap(box, region.crop)) ? "seen" : "pending";
}

const range = new Range();

export function boxOf(source: Element | Text): DOMRect {
  if (source instanceof Element) {
    const box = source.getBoundingClientRect();
    if (box.width > 0 || box.height > 0 || styleOf(source).display !== "contents") return box;
  }
  range.selectNodeContents(source);
  const box = range.getBoundingClientRect();
  // A live range would hold on to the node, and slow the page's own changes to it.
  range.setStart(document, 0);
  range.collapse(true);
  return box;
}

export function boundsOf({ x, y, width, height }: DOMRect): Bounds {
  return { x, y, width, height };
}

export function placementOf(frame: HTMLElement): Placement {
  const box = frame.getBoundingClientRect();
  const style = styleOf(frame);
  const scale = box.width / frame.offsetWidth || 1;
  return {
    x: box.x + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** Whether a person can see this element or piece of text, ink aside. */
export function verdictOn(source: Element | Text, sight: Sight): Verdict {
  if (sight.opacity <= FAINTEST) return "faded";
  const place = sight.doubtful ? placeOf(boxOf(source), sight) : "seen";
  return place === "seen" && sight.waiting ? "pending" : place;
}
