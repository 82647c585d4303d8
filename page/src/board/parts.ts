// Small tools for the board's DOM.

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A copy of a template. */
export class Piece {
  readonly root: HTMLElement;

  constructor(template: string) {
    this.root = byId<HTMLTemplateElement>(template).content.firstElementChild?.cloneNode(true) as HTMLElement;
  }

  protected part<T extends HTMLElement>(selector: string): T {
    return this.root.querySelector(selector) as T;
  }
}

/** Leaves text that is the same alone, so that a selection in it lasts. */
export function setText(element: HTMLElement, text: string | null | undefined): void {
  if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
}

export function counted(count: number, noun: string): string {
  return `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
}

/** Shows each item in its piece. A new one goes at the end, so that nothing moves. */
export function keepInStep<Item, Made extends Piece & { show(item: Item): void }>(
  parent: HTMLElement,
  pieces: Map<string, Made>,
  items: Item[],
  keyOf: (item: Item) => string,
  make: (item: Item) => Made,
): void {
  const keys = new Set(items.map(keyOf));
  for (const [key, piece] of pieces) {
    if (!keys.has(key) && pieces.delete(key)) piece.root.remove();
  }
  for (const item of items) {
    const piece = pieces.get(keyOf(item)) ?? make(item);
    if (!piece.root.isConnected) parent.append(piece.root);
    pieces.set(keyOf(item), piece);
    piece.show(item);
  }
}

/** An HTTP session's id is known by its start. */
export function shortName(session: string): string {
  return /^[0-9a-f]{32}$/.test(session) ? session.slice(0, 8) : session;
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}
