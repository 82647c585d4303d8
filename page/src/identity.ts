// What makes an element the one that a caller was shown.

import { nameOf } from "./aria/name";
import { matches } from "./aria/native";
import { inOnePass, perPass } from "./aria/pass";
import { roleOf } from "./aria/role";
import { maskCardNumbers } from "./aria/state";
import { squeeze } from "./aria/text";
import { isRendered } from "./aria/visibility";
import { allElements } from "./dom";
import { elementOf, idOf } from "./elements";
import { listen } from "./listeners";
import { isInRow, rowOf } from "./row/record";
import { noteEdit } from "./row/texts";

/** Core's `Identity`. */
export interface Identity {
  id: number;
  role: string;
  name: string;
  row: string;
}

const LONGEST_NAME = 80;

listen("beforeinput", noteEdit);
listen("input", noteEdit);

/** By id, the first and the last pass in which an element was shown. */
const firstShown: number[] = [];
const lastShown: number[] = [];
let passes = 0;
const thisPass = perPass((_: Document) => ++passes);

export function identityOf(element: Element): Identity {
  return inOnePass(() => {
    const id = idOf(element);
    lastShown[id] = thisPass(document);
    firstShown[id] ??= thisPass(document);
    return { id, role: roleOf(element), name: nameOf(element), row: rowOf(element) };
  });
}

/** Under the pointer, a drawn tooltip takes the title away, and a style may add a hint to the text. */
export function isStillNamed(element: Element, was: string): boolean {
  const name = nameOf(element);
  if (name === was) return true;
  const hasHint = was !== "" && name.includes(was) && squeeze(element.textContent) === was;
  return (name === "" || hasHint) && matches(element, ":hover");
}

/** How the element differs from what was shown, if it does. */
export function changeSince(shown: Identity, element: Element): string | undefined {
  if (roleOf(element) !== shown.role || !isStillNamed(element, shown.name))
    return `is now ${describe(element)}`;
  return isInRow(shown.row, element) ? undefined : "is now in a row, card or view that says something else";
}

/** The elements that may have taken the place of the one shown. One that stood beside it has not. */
export function twinsOf(shown: Identity, beside = false): Element[] {
  const isNew = (twin: Element) =>
    beside || (firstShown[idOf(twin)] ?? Infinity) > (lastShown[shown.id] ?? 0);
  const isAlike = (twin: Element) => roleOf(twin) === shown.role && nameOf(twin) === shown.name;
  const self = elementOf(shown.id);
  return allElements().filter(
    (twin) => isAlike(twin) && twin !== self && isRendered(twin) && isInRow(shown.row, twin) && isNew(twin),
  );
}

/** How an error's details name an element. The host swaps `identity` for a ref. */
export function mention(element: Element): {
  role: string;
  name: string;
  context?: string;
  identity: Identity;
} {
  const identity = identityOf(element);
  const { role, name, row } = identity;
  const context = row
    .split("\n")
    .slice(1)
    .filter((text) => text !== name)
    .join(", ")
    .slice(0, LONGEST_NAME);
  return {
    role,
    name: maskCardNumbers(name),
    ...(context && { context: maskCardNumbers(context) }),
    identity,
  };
}

/** How a message names an element. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const isPlain = role === "generic" || role === "none";
  const isBox = isPlain || /dialog|region|banner|paragraph|listitem|blockquote/.test(role);
  const name = nameOf(element) || (isBox ? squeeze((element as HTMLElement).innerText ?? "") : "");
  const kind = isPlain ? `<${element.localName}>` : role;
  return name ? `${kind} ${JSON.stringify(maskCardNumbers(name).slice(0, LONGEST_NAME))}` : kind;
}
