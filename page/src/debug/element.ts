// An element as data, for events and for the values of scripts. Secrets are masked.

import { isSecret, MASK, maskCardNumbers } from "../aria/state";
import { cut } from "../probe/builtins";

const MAX_TEXT = 4000;

export function recordOf(element: Element): object {
  const { value, checked, disabled, innerText } = element as Partial<HTMLInputElement>;
  const { x, y, width, height, top, right, bottom, left } = element.getBoundingClientRect();
  const shown = (text: string) => cut(maskCardNumbers(text), MAX_TEXT);
  const attributes = Object.entries(attributesOf(element));
  return {
    tag: element.localName,
    id: element.getAttribute("id"),
    classes: [...element.classList],
    text: shown((innerText ?? element.textContent ?? "").trim()),
    value: typeof value === "string" ? (value && isSecret(element) ? MASK : shown(value)) : (value ?? null),
    checked: checked ?? null,
    disabled: disabled ?? null,
    attributes: Object.fromEntries(attributes.map(([name, text]) => [name, cut(text, MAX_TEXT)])),
    visible: element.checkVisibility({ visibilityProperty: true }) && width > 0 && height > 0,
    rect: { x, y, width, height, top, right, bottom, left },
  };
}

export function attributesOf(element: Element): Record<string, string> {
  const secret = isSecret(element);
  const typed = secret ? (element as HTMLInputElement).value : "";
  // Frameworks copy what is typed into attributes.
  const shown = ({ name, value }: Attr) =>
    secret && value && (name === "value" || (name !== "type" && value === typed))
      ? MASK
      : maskCardNumbers(value);
  return Object.fromEntries([...element.attributes].map((attribute) => [attribute.name, shown(attribute)]));
}
