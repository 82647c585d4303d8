// Element ids are local to this document. The host turns them into refs.

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** The element with this id, while it is in the document. */
export function elementOf(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}
