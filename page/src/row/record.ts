// Records the row that a control is shown in, and checks it later. Lists hand their nodes from one item to another,
// so the same Delete button may come to delete something else.

import { perPass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { CONTROLS } from "../see/kinds";
import { lineageOf, placeOf } from "./place";
import { isWordy, type Kind, TICKING, textsIn, textsOf, titleOf } from "./texts";

const AROUND_CONTENT = "nav, aside, footer, [role=navigation], [role=search], [role=tablist]";
const VIEW = "view";
const NEIGHBOURS = 20;

/** A number that says what it counts. A bare one may be the record's own, as may a day or a house number. */
const COUNT =
  /\(\d+\)$|^\d+[%+]$|^\p{L}+s: ?\d+$|^\d[\d,.]*[kKM]? (\p{Ll}[\p{Ll}\d ]*|(?!Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\p{L}+)$/u;
const MONEY = /\p{Sc}|\d[.,]\d\d\b|\b(USD|EUR|GBP)\b/u;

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

/** The element as its own row, for one that has nothing but its text to be known by. */
export function ownWordsOf(element: Element): string {
  const texts = textsIn(element);
  return texts.length > 0 ? [`in 0 ${anchorOf(element)}`, ...texts].join("\n") : "";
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
  if (holder && (kind === "in" || kind === "title")) actedIn.set(holder, surroundingsOf(holder));
}

/** "1 like" and "1,200 likes" are the same. */
function withoutNumbers(text: string): string {
  return text.replace(/\d[\d,.]*[kKM]?|s\b/g, "");
}

/** Whether titles differ only as "Count: 1" and "Count: 2" do. */
function isRecounted(was: string[], now: string[]): boolean {
  const [before, after] = [was, now].map((texts) =>
    texts.map((text) => text.replace(/: *-?[\d.,]+$/, "")).join(),
  );
  return before === after;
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
  if (holder && kind === "title" && actedIn.has(holder) && isRecounted(was, textsOf(kind, holder)))
    return true;
  if (holder && anchor >= 0) {
    const surroundings = surroundingsOf(holder);
    const isOurs = actedIn.get(holder) === surroundings;
    const mayBecome = (text: string, at: number, now: string) =>
      text === now ||
      (TICKING.test(text) && TICKING.test(now)) ||
      (at > anchor &&
        withoutNumbers(text) === withoutNumbers(now) &&
        (isOurs || (COUNT.test(text) && !MONEY.test(text))));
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
