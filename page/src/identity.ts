// What makes an element the one that a caller was shown.

import { nameOf } from "./aria/name";
import { perPass } from "./aria/pass";
import { roleOf } from "./aria/role";
import { squeeze } from "./aria/text";
import { flatParent } from "./dom";
import { idOf } from "./elements";

/** Core's `Identity`. */
export interface Identity {
  id: number;
  role: string;
  name: string;
  row: string;
}

const ROW_TAGS = new Set(["li", "tr", "article"]);
const ROW_ROLES = new Set(["listitem", "row", "article", "option", "treeitem"]);
const MAX_ROW_LENGTH = 200;

export function identityOf(element: Element): Identity {
  return { id: idOf(element), role: roleOf(element), name: nameOf(element), row: rowOf(element) };
}

/** What the element's row or card says, or nothing if it is in none. */
export const rowOf: (element: Element) => string = perPass((element: Element) => {
  if (ROW_TAGS.has(element.localName) || ROW_ROLES.has(element.getAttribute("role") ?? "")) {
    return squeeze(element.textContent ?? "").slice(0, MAX_ROW_LENGTH);
  }
  const parent = flatParent(element);
  return parent ? rowOf(parent) : "";
});

/** How an error's details name an element. The host swaps `identity` for a ref. */
export function mention(element: Element): { role: string; name: string; identity: Identity } {
  const identity = identityOf(element);
  return { role: identity.role, name: identity.name, identity };
}

/** How a message names an element. */
export function describe(element: Element): string {
  const [role, name] = [roleOf(element), nameOf(element)];
  const kind = role === "generic" || role === "none" ? `<${element.localName}>` : role;
  return name ? `${kind} ${JSON.stringify(name.slice(0, 80))}` : kind;
}
