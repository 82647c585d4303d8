// Finds the option that a caller means, and chooses in a native list.

import { nameOf } from "../aria/name";
import { isDisabled, valueOf } from "../aria/state";
import { squeeze } from "../aria/text";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { labelInGroup } from "../see/parts";
import { fold } from "../wording";
import { enabled, preflight } from "./preflight";
import { announceChange, currentSubject, MET, setGoal } from "./subject";

const MAX_LISTED = 50;

let nativeOptions: HTMLOptionElement[] = [];

export function labelOf(option: Element): string {
  return squeeze(
    option instanceof HTMLOptionElement ? option.label : nameOf(option) || (option.textContent ?? ""),
  );
}

/** By label, then by value, and then by group and label or by a label's first line. Never by a mere part: "Niger" is not "Nigeria". */
export function optionFor<E extends Element>(options: E[], wanted: string): E | undefined {
  const valueOfOption = (option: E) =>
    option instanceof HTMLOptionElement
      ? option.value
      : (option.getAttribute("value") ?? option.getAttribute("data-value"));
  const tests = [
    (option: E) => labelOf(option) === wanted,
    (option: E) => valueOfOption(option) === wanted,
    (option: E) => fold(labelOf(option)) === fold(wanted),
    (option: E) => fold(labelInGroup(option, labelOf(option))) === fold(wanted),
    (option: E) =>
      fold((option as Element as HTMLElement).innerText?.trim().split("\n")[0] ?? "") === fold(wanted),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    const usable = found.filter((option) => !isDisabled(option));
    // A list may offer its usual choices twice. In two groups, one label may as well be two things.
    const meaningOf = (option: E) =>
      `${labelOf(option)} ${valueOfOption(option) ?? labelInGroup(option, "")}`;
    if (new Set(usable.map(meaningOf)).size > 1) {
      const candidates = usable
        .slice(0, 10)
        .map((option) => ({ name: labelInGroup(option, labelOf(option)), value: valueOfOption(option) }));
      throw new AgentError("AMBIGUOUS_TARGET", `${usable.length} options match ${JSON.stringify(wanted)}`, {
        suggestion: "Give the value or the whole label of one.",
        details: { candidates },
      });
    }
    if (found.length > 0) return usable[0] ?? found[0];
  }
  return undefined;
}

export function noSuchOption(control: Element, wanted: string, labels: string[]): AgentError {
  const listed = labels.slice(0, MAX_LISTED);
  const more = labels.length > listed.length ? ` and ${labels.length - listed.length} more` : "";
  const offer =
    listed.length > 0
      ? `its options are ${listed.map((label) => JSON.stringify(label)).join(", ")}${more}`
      : "it shows none";
  return new AgentError(
    "ELEMENT_NOT_FOUND",
    `${describe(control)} has no option ${JSON.stringify(wanted)}: ${offer}`,
    {
      details: { options: listed },
    },
  );
}

export function needsOneValue(control: Element): AgentError {
  return new AgentError("INVALID_ARGS", `${describe(control)} takes exactly one value`);
}

export function prepareNative(select: HTMLSelectElement, wanted: (string | HTMLOptionElement)[]): void {
  if (!select.multiple && wanted.length !== 1) throw needsOneValue(select);
  const all = [...select.options].filter((option) => !option.hidden);
  nativeOptions = wanted.map((value) => {
    const option = typeof value === "string" ? optionFor(all, value) : value;
    if (!option) throw noSuchOption(select, String(value), all.map(labelOf));
    if (!option.selected) preflight(option, [enabled]);
    return option;
  });
  const key = (options: HTMLOptionElement[]) =>
    JSON.stringify([...new Set(options.map((option) => option.value + option.label))].sort());
  const expected = key(nativeOptions);
  setGoal(select, (it) =>
    key([...it.selectedOptions]) === expected
      ? MET
      : { verdict: "unmet", note: `the page set ${describe(it)} to ${JSON.stringify(valueOf(it))} instead` },
  );
}

/** False if those options are the chosen ones already. */
export function chooseNative(): boolean {
  const select = currentSubject().element as HTMLSelectElement;
  const options = [...select.options];
  if (options.every((option) => option.selected === nativeOptions.includes(option))) return false;
  // A widget that stands in for a list takes it out of the tab order, and would open over the page.
  if (select.tabIndex >= 0) select.focus();
  for (const option of options) option.selected = nativeOptions.includes(option);
  announceChange(select);
  return true;
}
