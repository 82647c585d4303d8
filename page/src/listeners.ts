// The agent's listeners on the window. They are added before the page's, so they hear each event first.

/** A document that may not run scripts calls no listener, timer or observer, not even ours. */
export const isDeaf = matchMedia("(scripting: none)").matches;

const listeners: [string, EventListener][] = [];

/** Hears the events of a type that the engine itself dispatches. */
export function listen<T extends keyof WindowEventMap>(
  type: T,
  hear: (event: WindowEventMap[T]) => void,
): void {
  listeners.push([type, (event) => event.isTrusted && hear(event as WindowEventMap[T])]);
}

/** Also needed after `document.open()`, which removes every listener. */
export function addListeners(): void {
  for (const [type, listener] of listeners) addEventListener(type, listener, true);
}
