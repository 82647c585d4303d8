// Fills the viewport with an element. The engine's own full screen is off, since it would take the desktop.

import { AgentError } from "../errors";
import { describe } from "../identity";
import { listen } from "../listeners";
import { resolve } from "../locate";
import type { OnElement, Reply } from "./reply";

const FILLING = `position: fixed; inset: 0; width: 100%; height: 100%; min-width: 0; min-height: 0;
  max-width: none; max-height: none; margin: 0; border: 0; box-sizing: border-box; transform: none`;

let leave: (() => void) | undefined;

listen("keydown", (event) => event.key === "Escape" && leave?.());

export function fullscreen({ target }: OnElement): Reply {
  const element = resolve(target);
  if (!(element instanceof HTMLElement) || element.matches(":modal"))
    throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(element)} cannot be enlarged`);
  leave?.();
  const { popover, style } = element;
  const ownStyle = style.cssText;
  leave = () => {
    leave = undefined;
    element.popover = popover;
    style.cssText = ownStyle;
  };
  style.cssText += `${FILLING};`.replaceAll(";", " !important;");
  // A popover is in the top layer, above everything and clipped by nothing.
  element.popover = "manual";
  element.showPopover();
  if (!element.checkVisibility()) {
    leave();
    throw new AgentError("ACTION_FAILED", `${describe(element)} is hidden`);
  }
  return { result: { fullscreen: true }, note: "it fills its window or frame until Escape is pressed" };
}
