// Checking and expanding, which are clicks with a state to read back.

import { roleOf } from "../aria/role";
import { checkedOf, expandedOf } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements } from "../dom";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { boxOf, isRoomy } from "../see/sight";
import { editable, preflight } from "./preflight";
import { type Aimed, hold, MET, setGoal, turnTo } from "./subject";

const CHOOSABLE = "[tabindex]:is([aria-checked], [aria-selected])";

type State = boolean | "mixed" | undefined;

function checkedOrPressed(element: Element): State {
  const pressed = element.getAttribute("aria-pressed");
  return (
    checkedOf(element) ?? (pressed === null ? undefined : pressed === "mixed" ? pressed : pressed === "true")
  );
}

const KINDS = {
  checked: { read: checkedOrPressed, words: ["unchecked", "checked"], refusal: "cannot be checked" },
  expanded: { read: expandedOf, words: ["collapsed", "expanded"], refusal: "does not expand" },
};

interface Toggle extends Aimed {
  state: keyof typeof KINDS | "either";
  /** Null: the opposite of what it is. */
  wanted: boolean | null;
}

/** Core's `Standing`. */
interface Standing {
  is_satisfied: boolean;
  /** A mixed box may need two clicks. */
  is_mixed: boolean;
  /** The key that does it where a click does not. */
  key: string | undefined;
  is_key_first: boolean;
}

/** It leads the item's words. */
function isArrow(part: Element, item: Element): boolean {
  if (!/switcher|toggle|expand|caret|chevron|twist/i.test(part.getAttribute("class") ?? "")) return false;
  const upToIt = new Range();
  upToIt.setStart(item, 0);
  upToIt.setEndAfter(part);
  return upToIt.toString().trim() === "";
}

function isBox(part: Element): boolean {
  return part.getAttribute("role") === "checkbox";
}

/** A part of the tree item itself, and not of an item below it. */
function partOf(item: Element, fits: (part: Element, item: Element) => boolean): Element | undefined {
  return allElements(item).find(
    (it) => fits(it, item) && it.closest("[role=treeitem]") === item && isRendered(it) && isRoomy(boxOf(it)),
  );
}

export function prepareToggle(request: Toggle): Standing {
  const kinds = request.state === "either" ? Object.values(KINDS) : [KINDS[request.state]];
  const kindOf = (element: Element) => kinds.find(({ read }) => read(element) !== undefined);
  const element = hold(request, { fits: (it) => kindOf(it) !== undefined, refusal: kinds[0]?.refusal ?? "" });
  const kind = kindOf(element) ?? KINDS.checked;
  const { read, words } = kind;
  const now = read(element);
  const wanted = request.wanted ?? now !== true;
  setGoal(element, (it) =>
    read(it) === wanted
      ? MET
      : { verdict: "unmet", note: `${describe(it)} did not become ${words[Number(wanted)]}` },
  );
  const role = roleOf(element);
  if (now !== wanted && kind === KINDS.checked) {
    if (!wanted && /radio$/.test(role)) {
      throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(element)} cannot be unchecked`, {
        suggestion: "Check another radio button of its group.",
      });
    }
    preflight(element, [editable]);
  }
  if (element instanceof HTMLDetailsElement) turnTo(element.querySelector(":scope > summary") ?? element);
  // The arrow keys cannot reach an item that takes no focus.
  const arrow =
    kind === KINDS.expanded &&
    role === "treeitem" &&
    !element.hasAttribute("tabindex") &&
    partOf(element, isArrow);
  const part = arrow || (kind === KINDS.checked && role === "treeitem" && partOf(element, isBox));
  if (part) turnTo(part);
  const keys: Record<string, string[]> = {
    treeitem: ["ArrowLeft", "ArrowRight"],
    row: ["ArrowLeft", "ArrowRight"],
    combobox: ["Escape", "ArrowDown"],
  };
  const closesPopup = !wanted && element.hasAttribute("aria-haspopup") ? "Escape" : undefined;
  const key = kind === KINDS.expanded && !arrow ? (keys[role]?.[Number(wanted)] ?? closesPopup) : undefined;
  // A popup's backdrop covers its button, and a click on an item of a tree may also tick or choose it.
  const isKeyFirst = key === "Escape" || (role !== "combobox" && element.matches(CHOOSABLE));
  return { is_satisfied: now === wanted, is_mixed: now === "mixed", key, is_key_first: isKeyFirst };
}
