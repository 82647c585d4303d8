// Gathers pieces of text into runs, with white space as CSS treats it.

import { maskCardNumbers } from "../aria/state";
import { styleOf } from "../aria/styles";
import { addState, type Join, type SeenNode } from "./node";

/** How a piece of text is shown. Neighbours merge while these agree. */
export interface Manner {
  /** White space is kept as written. */
  readonly preserved: boolean;
  /** Inside a code block, where even the spaces at a run's ends count. */
  readonly verbatim: boolean;
  readonly marks: number;
  readonly notice: boolean;
  readonly inert: boolean;
}

/** Characters that draw nothing, or an icon from a font: both mean nothing to a reader, and can smuggle text. */
const UNDRAWN = /[\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff\ue000-\uf8ff]|\udb40[\udc00-\udc7f]/g;
const UNUSUAL = /[\u00ad\u200b\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufeff]|\d{4}/;

const WORD_GAP_PX = 4;

/** Page text made fit to send. */
export function cleaned(text: string): string {
  return UNUSUAL.test(text) ? maskCardNumbers(text.replace(UNDRAWN, "").toWellFormed()) : text;
}

function collapsed(text: string): string {
  return text.replace(/ [\t\n\f\r\u00a0 ]+|[\t\n\f\r\u00a0][\t\n\f\r\u00a0 ]*/g, " ");
}

function hasRoomBeside(element: Element): boolean {
  const { marginLeft, paddingLeft, marginRight, paddingRight } = styleOf(element);
  const sides = [
    [marginLeft, paddingLeft],
    [marginRight, paddingRight],
  ];
  return sides.some((side) => side.reduce((sum, it) => sum + Number.parseFloat(it), 0) >= WORD_GAP_PX);
}

function sizeOf(piece: Element | Text | undefined): string | undefined {
  const element = piece instanceof Text ? piece.parentElement : piece;
  return element ? styleOf(element).fontSize : undefined;
}

export class Lines {
  readonly nodes: SeenNode[] = [];
  depth = 0;
  private join: Join;
  private run = "";
  private source: Element | Text | undefined;
  private latest: Element | Text | undefined;
  private manner: Manner | undefined;
  private preserved = false;
  private hidden = false;
  private edges: Element[] = [];

  /** Of the run so far. */
  get lastCharacter(): string {
    return this.run.at(-1) ?? "";
  }

  write(text: string, source: Element | Text, manner: Manner, hidden: boolean): void {
    const last = this.manner;
    const differs =
      last !== manner &&
      ((last?.marks !== manner.marks && !this.continuesNumber(text)) ||
        last?.notice !== manner.notice ||
        last.inert !== manner.inert);
    if (this.edges.length > 0) this.partAtEdges(text, source);
    this.latest = source;
    if (this.source && (differs || hidden !== this.hidden)) this.flush();
    if (manner.preserved && !this.preserved) this.run = collapsed(this.run);
    this.preserved ||= manner.preserved;
    this.run += this.preserved && !manner.preserved ? collapsed(text) : text;
    this.source ??= source;
    this.manner = manner;
    this.hidden = hidden;
  }

  /** A card's number has to be in one run to be masked, whatever part of it is stressed. */
  private continuesNumber(text: string): boolean {
    return /^[ -]?\d{4}/.test(text) && /\d{4}[ -]?$/.test(this.run.slice(-5));
  }

  /** An inline box parts words if it has room around it, as a badge does, and digits by its size, as cents do. */
  edge(box: Element): void {
    if (this.source) this.edges.push(box);
  }

  private partAtEdges(next: string, source: Element | Text): void {
    const last = this.lastCharacter;
    const wouldJoin = /[\p{L}\p{N}%]/u.test(last) && /^[\p{L}\p{N}\p{Sc}#]/u.test(next);
    const isResized = () => /^\d\d/.test(last + next[0]) && sizeOf(this.latest) !== sizeOf(source);
    if (wouldJoin && (this.edges.some(hasRoomBeside) || isResized())) this.space();
    this.edges = [];
  }

  space(): void {
    if (this.source) this.run += this.preserved && /\s/.test(this.run.at(-1) ?? "") ? "" : " ";
    else if (this.join === "") this.join = " ";
  }

  endLine(): void {
    this.flush();
    this.join = undefined;
  }

  /** Adds an element's node after the text so far. */
  add(role: string, name: string, source: Element | Text): SeenNode {
    this.flush();
    const node: SeenNode = { depth: this.depth, role, name, join: this.join, source };
    this.nodes.push(node);
    this.join = "";
    return node;
  }

  /** Adds a node that holds all that follows until `close`, and returns its index. */
  open(role: string, name: string, source: Element): number {
    this.add(role, name, source);
    this.depth++;
    return this.nodes.length - 1;
  }

  close(): SeenNode[] {
    this.flush();
    this.depth--;
    return this.nodes;
  }

  flush(): void {
    const { source, manner } = this;
    if (!source || !manner) return;
    const whole = cleaned(this.preserved ? this.run : collapsed(this.run));
    this.run = "";
    if (this.edges.length > 0) this.edges = [];
    this.source = undefined;
    this.preserved = false;
    const text = manner.verbatim ? whole : whole.trim();
    if (text === "" || whole[0] !== text[0]) this.space();
    if (text === "") return;
    const node = this.add("text", text, source);
    if (manner.marks) node.marks = manner.marks;
    if (manner.notice) node.notice = true;
    if (manner.inert) addState(node, "inert");
    if (this.hidden) addState(node, "hidden");
    if (whole.at(-1) !== text.at(-1)) this.space();
  }
}
