// The flattened tree: the DOM as it is rendered, through shadow roots and slots.

export function flatParent(node: Node): Element | null {
  if (node instanceof ShadowRoot) return node.host;
  const slot = (node as Element | Text).assignedSlot;
  if (slot) return slot;
  const parent = node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : node.parentElement;
}

/** The nearest of `element` and its rendered ancestors that passes `test`. */
export function flatClosest(element: Element | null, test: (candidate: Element) => boolean): Element | null {
  let candidate = element;
  while (candidate && !test(candidate)) candidate = flatParent(candidate);
  return candidate;
}

export function flatContains(ancestor: Element, element: Element | null): boolean {
  return flatClosest(element, (candidate) => candidate === ancestor) !== null;
}

/** The focused element, inside shadow roots too. */
export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** Every element under `root` in document order, inside open shadow roots too. */
export function allElements(root: ParentNode = document, found: Element[] = []): Element[] {
  if (root instanceof Element && root.shadowRoot) allElements(root.shadowRoot, found);
  const elements = root.querySelectorAll("*");
  // A list's iterator is several times slower than its index.
  for (let at = 0, count = elements.length; at < count; at++) {
    const element = elements[at] as Element;
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

export type Field = HTMLInputElement | HTMLTextAreaElement;

export function isField(node: unknown): node is Field {
  return node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
}

export function isTickBox(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

export function shadowRootsIn(root: ParentNode): ShadowRoot[] {
  return [root as Element, ...allElements(root)].flatMap(({ shadowRoot }) => shadowRoot ?? []);
}
