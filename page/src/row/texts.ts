// The words that tell one row or card from another.

import { matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { flatChildren } from "../aria/relations";
import { partsOfRow } from "../aria/rows";
import { valueOf } from "../aria/state";
import { words } from "../aria/text";
import { type Field, isField } from "../dom";

export const BUTTONS = "button, [role=button]";
/** What these hold is a control's state, or no text of the row's own. */
const UNTELLING_TAGS = words("script style template select output");
const UNTELLING_ROLES = words("combobox listbox menu tooltip timer status alert progressbar");
const EMPHASIS = words("b strong em i mark code");
export const MAX_TEXTS = 30;
const LONGEST_TEXT = 120;
export const TICKING =
  /\bago\b|^(just )?now$|^yesterday$|^(in )?(\d+ ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w)\b[., ]*)+(left|remaining|to go|old)?$|^\d+:\d\d:\d\d$/i;
/** Is a text of its own, so that the words around it still count. */
const AGE = /(\b(?:\d+ ?|an? |a few )[a-z]+\.? ago\b|\bjust now\b|\b\d+:\d\d:\d\d\b)/i;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Emoji_Presentation}%]/u;
const UNEVEN_SPACE = /[^\S ]| {2}/;

export function isWordy(text: string): boolean {
  return /\p{L}/u.test(text) && !TICKING.test(text);
}

function isUntelling(element: Element, tag: string): boolean {
  const role = element.getAttribute("role") ?? "";
  if (
    UNTELLING_TAGS.has(tag) ||
    UNTELLING_ROLES.has(role) ||
    element.hasAttribute("contenteditable") ||
    element.hasAttribute("hidden")
  )
    return true;
  const mayNest = tag === "ul" || tag === "ol" || role === "group";
  return mayNest && matches(element, "li :is(ul, ol), [role=treeitem] [role=group]");
}

/** Half of a character, which our own cuts leave too, comes back from the host as U+FFFD. */
export const asReported = (text: string) => text.toWellFormed();

function addPieces(texts: string[], run: string): void {
  if (!SAYS_SOMETHING.test(run)) return;
  const line = UNEVEN_SPACE.test(run) ? run.replace(/\s+/g, " ") : run;
  for (const part of AGE.test(line) ? line.split(AGE).filter((it) => SAYS_SOMETHING.test(it)) : [line]) {
    const text = part.trim();
    texts.push(
      asReported(text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT - 30) + text.slice(-30) : text),
    );
  }
}

class TextGatherer {
  readonly texts: string[] = [];
  readonly fields: Field[] = [];
  private run = "";

  constructor(private readonly holder: Node) {
    for (const part of holder instanceof Element ? partsOfRow(holder) : [holder]) this.visit(part);
    this.endRun();
  }

  private endRun(): void {
    if (this.run !== "") addPieces(this.texts, this.run);
    this.run = "";
  }

  private visit(node: Node): void {
    if (node instanceof Text) this.run += node.data;
    if (!(node instanceof Element) || this.texts.length >= MAX_TEXTS) return;
    const tag = node.localName;
    const isPart = EMPHASIS.has(tag);
    if (!isPart) this.endRun();
    if (tag === "img") this.run = node.getAttribute("alt") ?? "";
    else if (isField(node)) this.fields.push(node);
    else if (tag === "svg")
      for (const part of node.querySelectorAll("title, text, foreignObject")) this.visit(part);
    else if (node === this.holder || !isUntelling(node, tag)) this.visitContent(node, tag);
    if (!isPart) this.endRun();
  }

  private visitContent(element: Element, tag: string): void {
    if (tag === "slot" || element.shadowRoot) for (const child of flatChildren(element)) this.visit(child);
    else if (!element.firstElementChild) this.run += element.textContent;
    else {
      let child = element.firstChild;
      for (; child && this.texts.length < MAX_TEXTS; child = child.nextSibling) this.visit(child);
    }
  }
}

/** The pieces of text in a node, in order, and then the values of its first fields. */
export const textsIn = perPass((holder: Node): string[] => {
  const { texts, fields } = new TextGatherer(holder);
  if (fields.length === 0) return texts;
  const telling = fields.filter(({ type }) => /^(text|textarea|email|url|tel)$/.test(type)).slice(0, 2);
  return [...texts, ...telling.flatMap(unedited).map(asReported)];
});

/** What we type into a field does not make its row another. */
const edits = new WeakMap<Element, { before: string; after: string }>();

function unedited(field: Field): string[] {
  const [value, edit] = [valueOf(field) ?? "", edits.get(field)];
  const bare = (text: string) => text.trim().toLowerCase();
  const original = edit && bare(edit.after) === bare(value) ? edit.before : value;
  // A short number is a quantity, which buttons change.
  return /\p{L}|(\d[ -]?){5}/u.test(original) ? [original.replace(/\s+/g, " ").slice(0, LONGEST_TEXT)] : [];
}

export function noteEdit({ type, target }: Event): void {
  if (!isField(target)) return;
  const [value, edit] = [valueOf(target) ?? "", edits.get(target)];
  if (type === "input" && edit) edit.after = value;
  else if (edit?.after !== value) edits.set(target, { before: value, after: value });
}

export type Step = "previousSibling" | "nextSibling";

/** In a flat list, the texts of the siblings up to the next that is like `holder`. */
export function textsBeside(holder: Element, step: Step): string[] {
  const texts: string[] = [];
  const isAlike = (node: Node) =>
    node.nodeName === holder.nodeName && node.textContent === holder.textContent;
  for (let node: Node | null = holder[step]; node && !isAlike(node) && texts.length < 6; node = node[step]) {
    texts.push(...textsIn(node));
  }
  return texts;
}

/** The ends of their addresses, which is all that tells the tiles of a gallery apart. */
export function picturesIn(holder: Element): string[] {
  const pictures = [...holder.querySelectorAll("img")].filter((picture) => !picture.closest(BUTTONS));
  return pictures
    .slice(0, MAX_TEXTS)
    .map((picture) => (picture.dataset.src ?? picture.src).slice(-LONGEST_TEXT));
}
