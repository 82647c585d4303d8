// The parts of a list or an image map, which have no boxes to walk.

import { nameOf } from "../aria/name";
import { squeeze } from "../aria/text";
import { cleaned, type Lines } from "./lines";
import { addState } from "./node";

/** An option's label after that of its group, if it has one. */
export function labelInGroup(option: Element, label: string): string {
  const group = option.closest("optgroup, [role=listbox] [role=group]");
  return group && nameOf(group) ? `${nameOf(group)}: ${label}` : label;
}

export function listOptions(lines: Lines, select: HTMLSelectElement, areControls: boolean): void {
  const shown = [...select.options].filter((option) => !option.hidden && option.style.display !== "none");
  const byLabel = Map.groupBy(shown, (option) => option.label);
  for (const option of shown) {
    const label = squeeze(option.label);
    const hasTwin = (byLabel.get(option.label)?.length ?? 0) > 1;
    const node = lines.add("option", cleaned(hasTwin ? labelInGroup(option, label) : label), option);
    if (areControls) node.referable = node.control = true;
    if (option.selected) addState(node, "selected");
    if (option.matches(":disabled")) addState(node, "disabled");
  }
}

export function listAreas(lines: Lines, image: HTMLImageElement): void {
  const name = CSS.escape(image.useMap.slice(1));
  for (const area of document.querySelectorAll(`map:is([name="${name}"], [id="${name}"]) area[href]`)) {
    const node = lines.add("link", cleaned(nameOf(area)), area);
    node.referable = node.control = true;
  }
}
