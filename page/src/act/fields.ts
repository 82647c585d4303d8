// What kinds of element take text, and what each of them accepts.

import { matches } from "../aria/native";
import { isEditingHost, roleOf } from "../aria/role";
import type { Field } from "../dom";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { notShutOut } from "./keyboard";
import { type Check, editable, enabled, visible } from "./preflight";
import { currentSubject, type Purpose } from "./subject";
import { letters, textOf } from "./text-verdict";

const TEXT_TYPES = new Set(["text", "search", "email", "url", "tel", "password", "number"]);
const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM, with 24 hours",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
  range: "a number",
  number: "a number, such as -1234.5",
};

export function isTextControl(element: Element): element is Field {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && TEXT_TYPES.has(element.type))
  );
}

export function takesText(element: Element): boolean {
  return isTextControl(element) || isEditingHost(element);
}

export function isPicker(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type in FORMATS && element.type !== "number";
}

function isStepper(element: Element): boolean {
  return /^(slider|spinbutton)$/.test(roleOf(element)) && element.hasAttribute("aria-valuenow");
}

export const FILLING: Purpose = {
  fits: (element) =>
    takesText(element) || isPicker(element) || isStepper(element) || element instanceof HTMLSelectElement,
  refusal: "does not take text",
};

/** The value that the engine makes of `text`, which must mean the same. */
export function accepted(input: Element, text: string): string {
  if (!(input instanceof HTMLInputElement && input.type in FORMATS)) return text;
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    const value = input.getAttribute(name);
    if (value !== null) trial.setAttribute(name, value);
  }
  const given = text
    .trim()
    .replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3")
    .replace(/^(?=\d:)/, "0")
    .replace(/^\+/, "");
  trial.value = given;
  const { type, value } = trial;
  const isKept =
    type === "range"
      ? given !== "" && Number(value) === Number(given)
      : type === "color"
        ? /^#/.test(given) && value === given.toLowerCase()
        : value !== "" || given === "";
  if (isKept) return value;
  const range = ` from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
  throw new AgentError(
    "INVALID_ARGS",
    `${describe(input)} takes ${FORMATS[type]}${type === "range" ? range : ""}`,
  );
}

/** Sign-in forms keep a browser's autofill out with fields that are read-only until they have the focus. */
export function checksBeforeFocus(field: Element, force: boolean | undefined): Check[] {
  const mayUnlock = matches(field, "[type=password], [onfocus*=readonly i], [onfocusin*=readonly i]");
  const usable = mayUnlock ? [enabled] : [enabled, editable];
  return force ? usable : [visible, ...usable, notShutOut];
}

/** The paragraph or the like that the target named, in an editor that holds more. */
export function namedPart(): HTMLElement | undefined {
  const { element, named } = currentSubject();
  const isInside =
    named instanceof HTMLElement && named !== element && isEditingHost(element) && element.contains(named);
  return isInside && letters(named.innerText) !== letters(textOf(element)) ? named : undefined;
}
