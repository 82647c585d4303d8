// What a modal dialog keeps from a person.

import { childrenOf, contains, matches } from "../aria/native";
import { styleOf } from "../aria/styles";
import { isRendered } from "../aria/visibility";
import { flatClosest, flatParent } from "../dom";
import { alphaOf } from "./ink";
import { isRoomy, overlap, viewport } from "./sight";

const DIALOG = "dialog[open], [role=dialog], [role=alertdialog]";
const CLAIMS_MODAL = "[aria-modal=true]:is(dialog, [role=dialog], [role=alertdialog])";
/** Where to look at a box, as shares of its size. A popup may cover its middle. */
const SPOTS = [
  [0.5, 0.5],
  [0.1, 0.05],
  [0.9, 0.95],
] as const;
const LEVELS_OF_WRAPPERS = 4;
const MOST_PARTS = 4;

export class Modal {
  /** The ancestors of `front`, whose own stacking says nothing about the rest of their content. */
  private readonly around = new Set<Element>();

  private constructor(
    private readonly front: Element,
    /** "native" and "scrim" block the page. A dialog that only "claims" to be modal may not. */
    readonly kind: "native" | "scrim" | "claims",
  ) {
    for (let above = flatParent(front); above; above = flatParent(above)) this.around.add(above);
  }

  static find(): Modal | undefined {
    const { clientWidth, clientHeight } = document.documentElement;
    const [right, bottom] = [Math.min(clientWidth, innerWidth) - 2, Math.min(clientHeight, innerHeight) - 2];
    const corner = elementAt(1, 1);
    const native =
      flatClosest(corner, (above) => above.localName === "dialog" && matches(above, ":modal")) ??
      [...document.getElementsByTagName("dialog")].findLast((it) => matches(it, ":modal") && isRendered(it));
    if (native) return new Modal(native, "native");

    const scrim = scrimAt(corner) ?? scrimAt(elementAt(right, bottom));
    if (scrim) return new Modal(scrim, "scrim");
    const claimed = [...document.querySelectorAll(CLAIMS_MODAL)].findLast(isOnTop);
    return claimed && new Modal(claimed, "claims");
  }

  /** Whether an element whose parent is behind the modal is nevertheless in front, as a popup that it opened is. */
  isInFront(element: Element): boolean {
    if (element === this.front) return true;
    if (this.kind === "native" || this.around.has(element)) return false;
    const { position, zIndex, transform } = styleOf(element);
    if (position === "static" && zIndex === "auto" && transform === "none") return false;
    if (this.kind === "claims" && position !== "fixed" && position !== "absolute") return false;
    return isOnTop(element);
  }
}

function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === hit) return hit;
    hit = inner;
  }
}

function isOnTop(element: Element): boolean {
  if (styleOf(element).opacity === "0") return false;
  // A fixed descendant is a layer of its own, and says nothing about the rest.
  const isOwn = (hit: Element | null) =>
    flatClosest(hit, (above) => above === element || styleOf(above).position === "fixed") === element;
  return solidPartsOf(element, LEVELS_OF_WRAPPERS).some((part) => {
    const box = overlap(part.getBoundingClientRect(), viewport());
    const hitAt = ([x, y]: readonly [number, number]) =>
      elementAt(box.left + (box.right - box.left) * x, box.top + (box.bottom - box.top) * y);
    return isRoomy(box) && SPOTS.some((spot) => isOwn(hitAt(spot)));
  });
}

/** The wrapper of a side sheet or of toasts lets the pointer through. */
function solidPartsOf(element: Element, levels: number): Element[] {
  if (levels === 0 || styleOf(element).pointerEvents !== "none") return [element];
  return childrenOf(element)
    .slice(0, MOST_PARTS)
    .flatMap((child) => solidPartsOf(child, levels - 1));
}

/** The layer that dims the whole viewport, or holds a dialog over it, if `hit` is part of one. */
function scrimAt(hit: Element | null): Element | undefined {
  if (!hit || hit === document.body || hit === document.documentElement) return undefined;
  const fills = (element: Element): boolean => {
    const box = overlap(element.getBoundingClientRect(), viewport());
    return box.right - box.left >= innerWidth - 20 && box.bottom - box.top >= innerHeight - 20;
  };
  const layer = flatClosest(hit, (above) => styleOf(above).position === "fixed" && fills(above));
  if (!layer || layer === document.body) return undefined;
  const dims = (element: Element): boolean => {
    const style = styleOf(element);
    const alpha = alphaOf(style.backgroundColor) * Number(style.opacity);
    return (alpha > 0.1 && alpha < 1) || style.backdropFilter !== "none";
  };
  const dialogs = [...(layer.getRootNode() as ParentNode).querySelectorAll(DIALOG)].filter(isRendered);
  const holdsModal =
    matches(layer, DIALOG) || dialogs.some((dialog) => dialog.matches(CLAIMS_MODAL) && isOnTop(dialog));
  // An application's shell also fills the viewport, but it has the page inside it and not behind it.
  const isShell = layer.querySelector("main, [role=main]") !== null && !matches(layer, DIALOG);
  const shades = dims(layer) || (fills(hit) && dims(hit));
  const isWallpaper =
    !layer.firstElementChild && !(Number(styleOf(layer).zIndex) > 0) && dialogs.length === 0;
  const hasDialog =
    holdsModal || dialogs.some((dialog) => contains(layer, dialog) && fills(hit) && contains(hit, dialog));
  return !isShell && !isWallpaper && (shades || hasDialog) ? layer : undefined;
}
