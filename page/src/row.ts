// The row or card that gives a control its meaning. Lists hand their nodes from one item to another, so the
// same Delete button may come to delete something else.

import { nameOf } from "./aria/name";
import { matches } from "./aria/native";
import { perPass } from "./aria/pass";
import { flatChildren } from "./aria/relations";
import { roleOf } from "./aria/role";
import { valueOf } from "./aria/state";
import { styleOf } from "./aria/styles";
import { words } from "./aria/text";
import { allElements, flatParent } from "./dom";
import { CONTROLS, hasHandlerAttribute, POINTING } from "./see/kinds";
import { listenedFor } from "./see/listened";

/** Where the telling text is: in a holder, in the siblings before or after it, in its title, or in its address. */
type Kind = "in" | "before" | "after" | "title" | "link";

const ROWS = "li, tr, [role=listitem], [role=row], [role=option], [role=treeitem]";
const ARTICLES = "article, [role=article]";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
const CARDS =
  "[data-id], [data-key], [data-index], .card, .item, [class$=-card], [class$=-item], [class$=-row]";
const HEADINGS = "h2, h3, h4, h5, h6, [role=heading]";
/** What these hold is a control's state, or no text of the row's own. */
const UNTELLING_TAGS = words("script style template select textarea output");
const UNTELLING_ROLES = words("combobox listbox menu tooltip timer status alert progressbar");
const AROUND_CONTENT = "nav, aside, footer, [role=navigation], [role=search], [role=tablist]";
const VIEW = "view";
const EMPHASIS = words("b strong em i mark code");
const MAX_TEXTS = 30;
const LONGEST_TEXT = 120;
const MAX_LEVELS = 12;
const NEIGHBOURS = 20;

const TICKING =
  /\bago\b|^(just )?now$|^yesterday$|^(in )?\d+ ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w)\b|\d:\d\d:\d\d/i;
/** Is a text of its own, so that the words around it still count. */
const AGE = /(\b(?:\d+ ?|an? |a few )[a-z]+\.? ago\b|\bjust now\b|\b\d+:\d\d:\d\d\b)/i;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Emoji_Presentation}]/u;
const UNEVEN_SPACE = /[^\S ]| {2}/;
const COUNT = /^\(?\d{1,3}(\)|%|\+| \p{L}+.*)?$|\(\d+\)$|^\p{L}+s: ?\d+$/u;
const MONEY = /\p{Sc}|\d[.,]\d\d\b|\b(USD|EUR|GBP)\b/u;

const parentOf = perPass(flatParent);

function isWordy(text: string): boolean {
  return /\p{L}/u.test(text) && !TICKING.test(text);
}

function isUntelling(element: Element, tag: string): boolean {
  const role = element.getAttribute("role") ?? "";
  if (UNTELLING_TAGS.has(tag) || UNTELLING_ROLES.has(role) || element.hasAttribute("contenteditable"))
    return true;
  const mayNest = tag === "ul" || tag === "ol" || role === "group";
  return mayNest && matches(element, "li :is(ul, ol), [role=treeitem] [role=group]");
}

/** Half of a character, which our own cuts leave too, comes back from the host as U+FFFD. */
const asReported = (text: string) => text.toWellFormed();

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
  readonly fields: HTMLInputElement[] = [];
  private run = "";

  constructor(private readonly holder: Node) {
    this.visit(holder);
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
    else if (tag === "input") this.fields.push(node as HTMLInputElement);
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

/** The pieces of text in a node, in order. A field's value counts only where nothing else tells rows apart. */
const textsIn = perPass((holder: Node): string[] => {
  const { texts, fields } = new TextGatherer(holder);
  if (fields.length === 0) return texts;
  const telling = fields.filter(({ type }) => /^(text|email)$/.test(type)).slice(0, 2);
  return [...texts, ...telling.flatMap(unedited).map(asReported)];
});

/** What we type into a field does not make its row another. */
const edits = new WeakMap<Element, { before: string; after: string }>();

function unedited(field: HTMLInputElement): string[] {
  const [value, edit] = [valueOf(field) ?? "", edits.get(field)];
  const bare = (text: string) => text.trim().toLowerCase();
  const original = edit && bare(edit.after) === bare(value) ? edit.before : value;
  return /\p{L}/u.test(original) ? [original.replace(/\s+/g, " ").slice(0, LONGEST_TEXT)] : [];
}

export function noteEdit({ type, target }: Event): void {
  if (!(target instanceof HTMLInputElement)) return;
  const [value, edit] = [valueOf(target) ?? "", edits.get(target)];
  if (type === "input" && edit) edit.after = value;
  else if (edit?.after !== value) edits.set(target, { before: value, after: value });
}

/** In a flat list, the texts of the siblings up to the next that is like `holder`. */
function textsBeside(holder: Element, step: "previousSibling" | "nextSibling"): string[] {
  const texts: string[] = [];
  const isAlike = (node: Node) =>
    node.nodeName === holder.nodeName && node.textContent === holder.textContent;
  for (let node: Node | null = holder[step]; node && !isAlike(node) && texts.length < 6; node = node[step]) {
    texts.push(...textsIn(node));
  }
  return texts;
}

/** Without the counts that a title carries along. */
function titleOf(holder: Element): string[] {
  const heading = headingIn(holder) ?? (matches(holder, DIALOGS) ? holder.querySelector("h1") : null);
  const texts = textsIn(heading ?? holder).filter(isWordy);
  // A dialog's title is often the same for everything that it asks about.
  const question = matches(holder, DIALOGS) ? textsIn(holder).filter((text) => text.includes("?")) : [];
  return [...texts.slice(0, 1), ...question.slice(0, 1)].map((text) =>
    text.replace(/\(\d+\)|: *[\d.,]+$|^\d+ /g, ""),
  );
}

const headingIn = perPass((holder: Element) => holder.querySelector(HEADINGS));

function textsOf(kind: Kind, holder: Element): string[] {
  if (kind === "in") return textsIn(holder);
  if (kind === "title") return titleOf(holder).map(asReported);
  if (kind === "link") return [asReported(holder.getAttribute("href") ?? "")];
  return textsBeside(holder, kind === "before" ? "previousSibling" : "nextSibling").map(asReported);
}

function isOperable(element: Element): boolean {
  if (CONTROLS.has(roleOf(element))) return true;
  return (
    hasHandlerAttribute(element) ||
    matches(element, "[draggable=true]") ||
    POINTING.test(styleOf(element).cursor) ||
    listenedFor(element) === "itself"
  );
}

/** A selector for the elements of its kind. A plain box takes its kind from its role or its first class. */
function shapeOf(element: Element): string {
  const tag = element.localName;
  if (tag !== "div" && tag !== "span") return CSS.escape(tag);
  const [role, firstClass] = [element.getAttribute("role"), /\S+/.exec(element.getAttribute("class") ?? "")];
  if (role !== null) return `${tag}[role="${CSS.escape(role)}"]`;
  return firstClass ? `${tag}.${CSS.escape(firstClass[0])}:not([role])` : `${tag}:not([role])`;
}

function byName(alike: Element[]): Map<string, Element[]> {
  return Map.groupBy(alike, (element) => nameOf(element));
}

const inLightTree = perPass((shape: string) =>
  byName([...document.querySelectorAll(shape)].filter((element) => shapeOf(element) === shape)),
);
const elementsByShape = perPass((_: Document) => Map.groupBy(allElements(), shapeOf));
const inAnyTree = perPass((shape: string) => byName(elementsByShape(document).get(shape) ?? []));

/** Each card of a list may have a shadow tree of its own, and finding those takes a look at every element. */
function namesakesOf(element: Element): Element[] {
  const search = element.getRootNode() === document ? inLightTree : inAnyTree;
  return search(shapeOf(element)).get(nameOf(element)) ?? [];
}

/** For each ancestor of any of these namesakes, whether it holds several. */
const sharedAncestors = perPass((namesakes: Element[]) => {
  const holdsSeveral = new Map<Element, boolean>();
  for (const namesake of namesakes) {
    for (let above: Element | null = namesake; above && !holdsSeveral.get(above); above = parentOf(above)) {
      holdsSeveral.set(above, holdsSeveral.has(above));
    }
  }
  return holdsSeveral;
});

/** The element and its ancestors within the page's body. */
function lineageOf(element: Element): Element[] {
  const lineage: Element[] = [];
  for (let above: Element | null = element; above && above !== document.body; above = parentOf(above)) {
    if (lineage.push(above) === MAX_LEVELS) break;
  }
  return lineage;
}

const isWholePage = perPass((holder: Element): boolean => {
  if (matches(holder, "body, main, [role=main]")) return true;
  const parent = holder.parentElement;
  const isAlone = () => [...(parent?.children ?? [])].every((it) => it === holder || !it.checkVisibility());
  return parent !== null && parent.childElementCount < 20 && isWholePage(parent) && isAlone();
});

const isRow = perPass((holder: Element): boolean => {
  const tag = holder.localName;
  if (tag === "li" || tag === "tr") return true;
  if (tag !== "article" && !holder.hasAttribute("role")) return false;
  const isArticle = (it: Element | null) => it !== null && matches(it, ARTICLES);
  return (
    matches(holder, ROWS) ||
    (isArticle(holder) && [holder.previousElementSibling, holder.nextElementSibling].some(isArticle))
  );
});

function placeOf(element: Element, maySearch: boolean): [Kind, Element] | undefined {
  const lineage = lineageOf(element);
  const saysMore = (holder: Element) => textsIn(holder).length > textsIn(element).length;
  const row = lineage.find(
    (holder) =>
      isRow(holder) && (holder === element ? matches(holder, ROWS) && !nameOf(holder) : saysMore(holder)),
  );
  if (row || !maySearch) return row && ["in", row];
  const address = element instanceof HTMLAnchorElement ? element.getAttribute("href") : null;
  if (address && !/^(#!?|javascript:.*)$/.test(address)) {
    return (linksByText(document).get(element.textContent)?.size ?? 0) > 1 ? ["link", element] : undefined;
  }
  if (!isOperable(element)) return undefined;
  const name = nameOf(element);
  const namesakes = namesakesOf(element);
  const isKnownByText = !name && !CONTROLS.has(roleOf(element)) && textsIn(element).length > 0;
  const card = namesakes.length > 1 && lineage.findLast((holder) => !sharedAncestors(namesakes).get(holder));
  if (card && textsIn(card).length < MAX_TEXTS) {
    if (saysMore(card) || isKnownByText) return ["in", card];
    const leads =
      matches(element, "[type=checkbox], [type=radio]") || leadsItsText(card.parentNode as Node, card);
    return [leads ? "after" : "before", card];
  }
  if (isKnownByText) return ["in", element];
  const isTitled = (holder: Element) => {
    const heading = headingIn(holder);
    if (matches(holder, DIALOGS)) return true;
    if (heading)
      return (
        !isWholePage(holder) &&
        Boolean(heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING)
      );
    return matches(holder, CARDS) && textsIn(holder).find(isWordy) !== textsIn(element).find(isWordy);
  };
  const titled = lineage.slice(1).find(isTitled);
  return titled && ["title", titled];
}

function leadsItsText(list: Node, item: Element): boolean {
  let first = list.firstChild;
  while (first && first.nodeName !== item.nodeName && textsIn(first).length === 0) first = first.nextSibling;
  return first?.nodeName === item.nodeName && first.textContent === item.textContent;
}

/** The addresses that each link text leads to. */
const linksByText = perPass((_: Document) => {
  const addresses = new Map<string | null, Set<string | null>>();
  for (const link of document.links) {
    const text = link.textContent;
    addresses.set(text, (addresses.get(text) ?? new Set<string | null>()).add(link.getAttribute("href")));
  }
  return addresses;
});

/** The index of the first words that the rows nearby lack, or -1. */
const anchorOf = perPass((holder: Element): number => {
  const others: string[][] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let row = holder[step], left = NEIGHBOURS; row && left > 0; row = row[step], left--)
      others.push(textsIn(row));
  }
  return textsIn(holder).findIndex((text) => isWordy(text) && !others.some((texts) => texts.includes(text)));
});

const mainHeading = perPass((_: Document) => document.querySelector("h1"));

/** The address and heading of the view that a control is in. An app may show the next record in the same nodes. */
function viewOf(element: Element): string {
  const heading = mainHeading(document);
  const isContent =
    heading &&
    !(element instanceof HTMLAnchorElement) &&
    CONTROLS.has(roleOf(element)) &&
    heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING &&
    !element.closest(AROUND_CONTENT);
  return isContent ? `${VIEW} ${viewUnder(heading)}` : "";
}

const viewUnder = perPass((heading: Element) =>
  [document.URL, titleOf(heading).join()].map(digest).join(" "),
);

function digest(text: string): string {
  return [...text].reduce((sum, it) => (Math.imul(sum, 31) + it.charCodeAt(0)) >>> 0, 0).toString(36);
}

/** An address may change with a filter, and a heading with what is typed. Both change with the record. */
function isInView(view: string): boolean {
  const heading = mainHeading(document);
  const [, ...was] = view.split(" ");
  return (
    !heading ||
    viewUnder(heading)
      .split(" ")
      .some((now, at) => now === was[at])
  );
}

/**
 * `kind levels anchor`, then a line for each text. For an element that stands by itself, its view or nothing.
 * A card that is not marked up as a row takes a search of the whole page.
 */
export function rowOf(element: Element, maySearch = true): string {
  const [kind, holder] = placeOf(element, maySearch) ?? [];
  const texts = kind && holder ? textsOf(kind, holder) : [];
  if (!holder || texts.length === 0) return viewOf(element);
  const anchor = kind === "in" ? anchorOf(holder) : -1;
  return [`${kind} ${lineageOf(element).indexOf(holder)} ${anchor}`, ...texts].join("\n");
}

function parse(row: string, element: Element) {
  const [head = "", ...texts] = row.split("\n");
  const [kind, levels, anchor] = head.split(" ");
  return { kind: kind as Kind, holder: lineageOf(element)[Number(levels)], anchor: Number(anchor), texts };
}

/** The rows that we have acted in, with how their surroundings stood. */
const actedIn = new WeakMap<Element, string>();

function surroundingsOf({ parentElement, previousElementSibling, nextElementSibling }: Element): string {
  const beside = [previousElementSibling, nextElementSibling].flatMap((row) => (row ? textsIn(row) : []));
  return [parentElement?.childElementCount, ...beside.filter((text) => !TICKING.test(text))].join("\n");
}

export function noteActionIn(row: string, element: Element): void {
  const { kind, holder } = parse(row, element);
  if (holder && kind === "in") actedIn.set(holder, surroundingsOf(holder));
}

/**
 * Whether the element is in the row that was shown. While the row keeps the words that set it apart, it may gain
 * text, and its counts and ages may tick. What our own action changes in it is no news either.
 */
export function isInRow(row: string, element: Element): boolean {
  if (!row) return true;
  if (row.startsWith(VIEW)) return isInView(row);
  const { kind, holder, anchor, texts: was } = parse(row, element);
  const isSame = (now: string[]) => now.join("").replaceAll(" ", "") === was.join("").replaceAll(" ", "");
  if (holder && isSame(textsOf(kind, holder))) return true;
  if (holder && anchor >= 0) {
    const surroundings = surroundingsOf(holder);
    const isOurs = actedIn.get(holder) === surroundings;
    const mayBecome = (text: string, at: number, now: string) =>
      text === now ||
      (TICKING.test(text) && TICKING.test(now)) ||
      (at > anchor && [text, now].every((it) => (MONEY.test(it) ? isOurs : COUNT.test(it))));
    const kept = isOurs && surroundings.includes("\n") ? was.slice(0, anchor + 1) : was;
    const found = textsIn(holder).reduce(
      (at, now) => at + Number(at < kept.length && mayBecome(kept[at] as string, at, now)),
      0,
    );
    if (found === kept.length) return true;
  }
  // The page may have wrapped or unwrapped it.
  return isSame(parse(rowOf(element), element).texts);
}
