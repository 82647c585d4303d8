// What an element's style, and not its markup, says about its content.

import { roleOf } from "../aria/role";
import { styleOf } from "../aria/styles";

/** As an old price is. A heading would repeat its words, and a row or a ticked item holds more than words. */
export function isStruck(element: Element): boolean {
  return (
    styleOf(element).textDecorationLine.includes("line-through") &&
    !/^(deletion|heading|row|rowgroup|table|list)$/.test(roleOf(element)) &&
    !element.querySelector("input, button, select, s, del")
  );
}

/** As a chat does, to stay scrolled to its newest message. A term stays ahead of its value. */
export function runsUpwards(element: Element): boolean {
  const style = styleOf(element);
  return (
    style.flexDirection === "column-reverse" &&
    style.display.endsWith("flex") &&
    element.firstElementChild?.localName !== "dt"
  );
}
