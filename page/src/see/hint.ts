// What the markup of something with no words hints at.

import { matches } from "../aria/native";
import { styleOf } from "../aria/styles";
import { isBlank } from "../aria/text";

const ICONS = "img, use, svg, i, span";
const ICON_CLASS = /^(icon|fa|bi|mdi|lucide|glyphicon|anticon|pi|ti)-|-icon($|-)/;

export function iconIn(element: Element): string | undefined {
  const icon = element.querySelector(ICONS);
  const classes = [element, icon].flatMap((candidate) => [...(candidate?.classList ?? [])]);
  return firstOf([
    icon?.getAttribute("data-testid") ?? icon?.getAttribute("data-icon"),
    classes.findLast((name) => ICON_CLASS.test(name)),
    element.querySelector("use")?.href.baseVal.split("#").at(-1),
  ]);
}

export function hintAbout(control: Element): string | undefined {
  const { cursor } = styleOf(control);
  const picture = control.querySelector("img:not([src^='data:'])")?.getAttribute("src");
  return firstOf([
    cursor.endsWith("-resize") ? cursor : undefined,
    control.getAttribute("href"),
    iconIn(control),
    picture?.split(/[?#]/)[0]?.split("/").at(-1),
    ...["name", "data-testid", "id"].map((name) => control.getAttribute(name)),
    matches(control, "input, select, textarea") ? undefined : control.classList[0],
  ]);
}

function firstOf(hints: (string | null | undefined)[]): string | undefined {
  return hints.find((hint) => hint && !isBlank(hint) && hint !== "#")?.slice(0, 60);
}
