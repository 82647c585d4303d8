// An element as data, for events and for the values of scripts. Secrets are masked.

import { isSecret, MASK, maskCardNumbers } from "../aria/state";
import { toJson } from "../channel";
import { cut } from "../probe/builtins";

const MAX_TEXT = 4000;

/** A form's fields hide its own members of the same name. */
export function member<K extends keyof Element>(element: Element, name: K): Element[K] {
  const value: unknown = Reflect.get(Element.prototype, name, element);
  return (typeof value === "function" ? value.bind(element) : value) as Element[K];
}

export function recordOf(element: Element): object {
  const { value, checked, disabled, innerText } = element as Partial<HTMLInputElement>;
  const { x, y, width, height, top, right, bottom, left } = member(element, "getBoundingClientRect")();
  const shown = (text: string) => cut(maskCardNumbers(text), MAX_TEXT);
  const plain = (property: unknown) => (typeof property === "object" ? null : (property ?? null));
  const attributes = Object.entries(attributesOf(element));
  return {
    tag: member(element, "localName"),
    id: member(element, "getAttribute")("id"),
    classes: [...member(element, "classList")],
    text: shown((typeof innerText === "string" ? innerText : (member(element, "textContent") ?? "")).trim()),
    value: typeof value === "string" ? (value && isSecret(element) ? MASK : shown(value)) : plain(value),
    checked: plain(checked),
    disabled: plain(disabled),
    attributes: Object.fromEntries(attributes.map(([name, text]) => [name, cut(text, MAX_TEXT)])),
    visible: member(element, "checkVisibility")({ visibilityProperty: true }) && width > 0 && height > 0,
    rect: { x, y, width, height, top, right, bottom, left },
  };
}

export function describe(element: Element): string {
  return toJson(recordOf(element));
}

export function attributesOf(element: Element): Record<string, string> {
  const secret = isSecret(element);
  const typed = secret ? (element as HTMLInputElement).value : "";
  // Frameworks copy what is typed into attributes.
  const shown = ({ name, value }: Attr) =>
    secret && value && (name === "value" || (name !== "type" && value === typed))
      ? MASK
      : maskCardNumbers(value);
  const attributes = [...member(element, "attributes")];
  return Object.fromEntries(attributes.map((attribute) => [attribute.name, shown(attribute)]));
}
