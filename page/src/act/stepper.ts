// Sliders and spin buttons that a page draws, which take a value only by their arrow keys.

import { matches } from "../aria/native";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { currentSubject, MET, setGoal } from "./subject";

let wantedNumber = 0;

function numberOf(element: Element, attribute: string): number {
  return Number.parseFloat(element.getAttribute(attribute) ?? "");
}

export function prepareStepper(element: Element, text: string): "stepper" {
  const wanted = Number(text.trim() || Number.NaN);
  const [min, max] = [numberOf(element, "aria-valuemin"), numberOf(element, "aria-valuemax")];
  if (Number.isNaN(wanted) || wanted < min || wanted > max) {
    const range = Number.isNaN(min + max) ? "" : ` from ${min} to ${max}`;
    throw new AgentError("INVALID_ARGS", `${describe(element)} takes a number${range}`);
  }
  wantedNumber = wanted;
  const before = numberOf(element, "aria-valuenow");
  setGoal(element, (it) => {
    const now = numberOf(it, "aria-valuenow");
    if (now === wanted) return MET;
    return {
      verdict: now === before ? "unmet" : "altered",
      note: `the arrow keys took it no closer than ${now}`,
    };
  });
  return "stepper";
}

/** How far a slider is below the wanted value. */
export function shortfall(): number {
  return wantedNumber - numberOf(currentSubject().element, "aria-valuenow") || 0;
}

/** Whether it is a native slider that is clipped away behind one that the page draws. */
export function isUnderThumb(element: Element): boolean {
  const clips = (it: Element | null) => it !== null && getComputedStyle(it).clip !== "auto";
  return matches(element, "input[type=range]") && (clips(element) || clips(element.parentElement));
}

/** Two keys that take the slider away from its value and back. */
export function nudges(): string[] {
  const { valueAsNumber, min } = currentSubject().element as HTMLInputElement;
  return valueAsNumber <= Number(min) ? ["ArrowUp", "ArrowDown"] : ["ArrowDown", "ArrowUp"];
}
