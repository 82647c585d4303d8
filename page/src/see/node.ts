/** One node of the stream that a walk sends to the host, in document order. Core's `snapshot::node` mirrors it. */
export interface SeenNode {
  depth: number;
  /** An ARIA role, "text", "canvas" or the like. */
  role: string;
  /** For text, the text. */
  name: string;
  /** What joins the node to the one before it on the same line. Absent when it starts a line. */
  join?: Join;
  value?: string;
  description?: string;
  placeholder?: string;
  states?: string[];
  /** It can have a ref. Turned into `id` before the stream is sent. */
  referable?: true;
  id?: number;
  /** A person can operate it. */
  control?: true;
  /** An error or status message, which every mode keeps. */
  notice?: true;
  /** What tells it from controls of the same role and name. */
  context?: string | undefined;
  /** A list item's number. */
  ordinal?: number;
  /** A link's or an image's address. */
  url?: string;
  /** Bits of `Mark`, when reading. */
  marks?: number;
  frame?: SeenFrame;
  in_view?: true;
  bounds?: Bounds;
  /** Where it came from. Cleared before the stream is sent. */
  source: Element | Text | undefined;
}

export type Join = " " | "" | undefined;

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A frame's origin in this document's viewport, and how much a transform has scaled it. */
export interface Placement {
  x: number;
  y: number;
  scale: number;
}

export interface SeenFrame {
  id: string;
  placement: Placement;
  /** The colour that shows through the frame. */
  background: string | undefined;
}

export const Mark = { code: 1, strong: 2, emphasis: 4 } as const;

/** The index just past the last descendant of the node at `index`. */
export function endOf(nodes: readonly SeenNode[], index: number): number {
  const depth = nodes[index]?.depth ?? 0;
  let end = index + 1;
  while ((nodes[end]?.depth ?? -1) > depth) end++;
  return end;
}

export function addState(node: SeenNode, state: string): void {
  if (!node.states?.includes(state)) node.states = [...(node.states ?? []), state];
}
