// How elements refer to each other: id lists, labels, and the tree as `aria-owns` rearranges it.

import { flatClosest, flatParent, isTickBox } from "../dom";
import { perPass } from "./pass";
import { isAriaHidden, isRendered } from "./visibility";

type Scope = Document | ShadowRoot;

const REFLECTED = {
  "aria-labelledby": "ariaLabelledByElements",
  "aria-describedby": "ariaDescribedByElements",
  "aria-errormessage": "ariaErrorMessageElements",
  "aria-owns": "ariaOwnsElements",
} as const;

/** The elements that an id-list attribute names, in its order. */
export function referencedBy(element: Element, attribute: keyof typeof REFLECTED): readonly Element[] {
  const list = element.getAttribute(attribute);
  if (list === null) return [];
  // Assigning elements to the reflecting property leaves the attribute empty.
  if (list === "") return element[REFLECTED[attribute]] ?? [];
  const scope = element.getRootNode() as Partial<Scope>;
  return list.split(/\s+/).flatMap((id) => scope.getElementById?.(id) ?? []);
}

// `control.labels` searches the whole document for each control, which is quadratic on a long form.
// The engine keeps a live list from one pass to the next, while the tree stays as it is.
const labelsIn = perPass((scope: Scope) => {
  const labels =
    scope === document ? document.getElementsByTagName("label") : scope.querySelectorAll("label");
  return Map.groupBy(labels, (label): Element | null => label.control);
});

export function labelsOf(control: Element): readonly HTMLLabelElement[] {
  const scope = control.getRootNode() as Scope;
  const own = labelsIn(scope).get(control);
  return own ?? (scope instanceof ShadowRoot && fieldIn(scope.host) === control ? labelsOf(scope.host) : []);
}

/** The native field that does the work of a custom one. */
export function fieldIn(host: Element): Element | undefined {
  return host.shadowRoot?.querySelector("input:not([type=hidden]), select, textarea") ?? undefined;
}

/** A label that follows a box without naming it, which a script then ties to it. */
export function looseLabelOf(box: Element): HTMLLabelElement | undefined {
  const label = box.nextElementSibling;
  const isLoose = label instanceof HTMLLabelElement && label.control === null;
  return isLoose && isTickBox(box) ? label : undefined;
}

const ownersIn = perPass((scope: Scope) => {
  const owners = new Map<Element, Element>();
  const isAbove = (candidate: Element, element: Element): boolean => {
    let above: Element | null = element;
    while (above && above !== candidate) above = owners.get(above) ?? flatParent(above);
    return above !== null;
  };
  for (const owner of scope.querySelectorAll("[aria-owns]")) {
    if (!isRendered(owner) || flatClosest(owner, isAriaHidden)) continue;
    for (const owned of referencedBy(owner, "aria-owns")) {
      if (!owners.has(owned) && isRendered(owned) && !isAbove(owned, owner)) owners.set(owned, owner);
    }
  }
  return owners;
});

/** The element that `aria-owns` has moved this one under. */
export function ownerOf(element: Element): Element | undefined {
  return element.hasAttribute("id") ? ownersIn(element.getRootNode() as Scope).get(element) : undefined;
}

export function ownedBy(owner: Element): Element[] {
  return [...new Set(referencedBy(owner, "aria-owns"))].filter((owned) => ownerOf(owned) === owner);
}

/** The rendered children: a shadow root's in place of the host's, and a slot's assigned nodes. */
export function flatChildren(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) {
    children.push(child);
  }
  return children;
}

/** The children in the accessibility tree. Finding an owner searches the page, so `skip` spares some that. */
export function accessibleChildren(element: Element, skip: ReadonlySet<Element>): Node[] {
  const isElsewhere = (child: Element) => !skip.has(child) && ownerOf(child);
  const children = flatChildren(element).filter((child) => !(child instanceof Element && isElsewhere(child)));
  return element.hasAttribute("aria-owns") ? children.concat(ownedBy(element)) : children;
}
