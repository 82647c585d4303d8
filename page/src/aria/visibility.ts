import { flatParent } from "../dom";
import { matches } from "./native";

/** Whether the element is laid out and not `visibility: hidden`. It may still be transparent or off screen. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  // These are drawn without a box of their own.
  if (element instanceof HTMLAreaElement) {
    const image = imageOfArea(element);
    return image !== undefined && isRendered(image);
  }
  const style = getComputedStyle(element);
  const drawnByParent =
    style.display === "contents" ||
    (style.display !== "none" && matches(element, "select option, select optgroup"));
  if (!drawnByParent || style.visibility !== "visible") return false;
  const parent = flatParent(element);
  return parent !== null && isRendered(parent);
}

/** Whether the element has a box, and is neither hidden nor wholly transparent. */
export function isPainted(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function isAriaHidden(element: Element): boolean {
  return element.getAttribute("aria-hidden")?.toLowerCase() === "true";
}

/** The image that shows an image map's area. */
export function imageOfArea(area: HTMLAreaElement): HTMLImageElement | undefined {
  const map = area.closest("map");
  if (!map) return undefined;
  return [...document.images].find((image) => image.useMap === `#${map.name || map.id}`);
}
