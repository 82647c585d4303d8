// A form's fields hide its own members of the same name, and pages do call fields "children" or "contains".

export function matches(element: Element, selectors: string): boolean {
  return Element.prototype.matches.call(element, selectors);
}

export function contains(outer: Node, inner: Node): boolean {
  return Node.prototype.contains.call(outer, inner);
}

export function childrenOf(element: Element): Element[] {
  return [...Reflect.get(Element.prototype, "children", element)];
}
