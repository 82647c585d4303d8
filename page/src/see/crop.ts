// What the boxes around an element leave of it, as they are scrolled now.

import { matches } from "../aria/native";
import { flatParent } from "../dom";
import { type Box, overlap } from "./sight";

export function uncropped(element: Element, box: Box): Box {
  let shown = box;
  let isEscaping = false;
  for (
    let inner = element, above = flatParent(inner);
    above && above !== document.body;
    inner = above, above = flatParent(above)
  ) {
    const [own, style] = [getComputedStyle(inner).position, getComputedStyle(above)];
    if (own === "fixed" || matches(inner, ":modal, :popover-open")) break;
    isEscaping = (isEscaping || own === "absolute") && style.position === "static";
    const crops =
      !isEscaping && style.overflowX !== "visible" && style.overflowY !== "visible" && above.clientWidth > 0;
    if (crops && above !== document.documentElement && !/^table-(row|.*-group)$/.test(style.display))
      shown = overlap(shown, above.getBoundingClientRect());
  }
  return shown;
}
