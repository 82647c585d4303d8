// What an element hands down to its content during a walk.

import { Aspect, aspectsOf, displayOf, styleOf } from "../aria/styles";
import { flatParent } from "../dom";
import type { Grid } from "./grid";
import { Ink } from "./ink";
import type { Manner } from "./lines";
import type { Modal } from "./modal";
import { type Sight, sightInside, sightOfPage } from "./sight";

export interface Context extends Manner {
  readonly sight: Sight;
  readonly ink: Ink;
  readonly transform: string;
  /** The pointer cursor here is an ancestor's, which already has a ref. */
  readonly claimed: boolean;
  /** What the parent has left to its items. */
  readonly delegated: "cursor" | "listener" | undefined;
  /** The modal that this is behind. */
  readonly behind: Modal | undefined;
  /** The name, in lower case, of the control whose label this is. */
  readonly labelled: string | undefined;
  readonly grid: Grid | undefined;
}

/** The aspects that can change a context. */
const OWN_STYLE = Aspect.shadow - 1;

/** `background` is the colour behind the document, if it is known. */
export function contextOfPage(background: string | undefined, modal: Modal | undefined): Context {
  return {
    sight: sightOfPage(),
    ink: Ink.ofPage(background),
    transform: "none",
    claimed: false,
    delegated: undefined,
    behind: modal,
    labelled: undefined,
    grid: undefined,
    preserved: false,
    verbatim: false,
    marks: 0,
    notice: false,
    inert: modal !== undefined,
  };
}

/** The context that an element's ancestors give it. */
export function contextAround(element: Element, page: Context): Context {
  const ancestors: Element[] = [];
  for (let above = flatParent(element); above; above = flatParent(above)) ancestors.push(above);
  return ancestors.reduceRight(
    (outer, above) => contextInside(above, aspectsOf(above), displayOf(above), outer),
    page,
  );
}

/** The context of the content of an element that is looked at out of turn. */
export function contextOf(element: Element, page: Context): Context {
  return contextInside(element, aspectsOf(element), displayOf(element), contextAround(element, page));
}

/** The context as the element's style and inertness change it. */
export function contextInside(element: Element, aspects: number, display: string, outer: Context): Context {
  if (!(aspects & OWN_STYLE)) return outer;
  const sight = sightInside(element, aspects, display, outer.sight);
  const ink = outer.ink.inside(element, aspects);
  let { preserved, transform, behind, inert } = outer;
  if (aspects & Aspect.flow || (preserved && aspects & Aspect.collapse)) {
    const style = styleOf(element);
    preserved = /^(pre|break)/.test(style.whiteSpace);
    transform = style.textTransform;
  }
  if (aspects & Aspect.place && behind?.isInFront(element)) [behind, inert] = [undefined, false];
  if (aspects & Aspect.attributes && element.hasAttribute("inert")) inert = true;
  const same =
    sight === outer.sight &&
    ink === outer.ink &&
    preserved === outer.preserved &&
    transform === outer.transform &&
    behind === outer.behind &&
    inert === outer.inert;
  return same ? outer : { ...outer, sight, ink, preserved, transform, behind, inert };
}
