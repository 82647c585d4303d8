// The elements that the page's scripts listen to for a press, as the probe has reported them.

declare global {
  /** Outlives this agent if the window gets another document, as the probe does. */
  var handled: WeakSet<Element> | undefined;
}

globalThis.handled ??= new WeakSet();
const elements = globalThis.handled;

export function setHandled(element: Element, isHandled: boolean): void {
  if (isHandled) elements.add(element);
  else elements.delete(element);
}

export function isHandled(element: Element): boolean {
  return elements.has(element);
}
