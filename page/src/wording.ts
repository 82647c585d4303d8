// Compares a page's words with those that a caller has typed.

import { isBlank } from "./aria/text";
import { isRendered } from "./aria/visibility";

const MOST_LETTERS = 200;
const NOT_AS_WRITTEN =
  "[aria-label], [aria-labelledby], [aria-hidden], [aria-owns], [role], img, svg, input, select, textarea";

export function fold(text: string): string {
  return text.replace(/\s+/g, " ").trim().toLowerCase();
}

function isAscii(text: string): boolean {
  return !/[^\0-~]/.test(text);
}

/** Without typographic quotes, dashes and invisible marks. */
function asTyped(text: string): string {
  if (isAscii(text)) return text;
  const typed = text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―]/g, "-");
  return typed.replace(/[\u00ad\u200b-\u200f]/g, "");
}

export function plain(text: string): string {
  return fold(asTyped(text));
}

/** Ignoring case, spacing, and the marks that a label ends with. */
export function equalTo(wanted: string): (text: string) => boolean {
  const bare = (text: string) => plain(text).replace(/(?<=[^\s*:])[\s*:]+$/, "");
  const sought = bare(wanted);
  return (text) => bare(text) === sought;
}

/** Whether `part` is in the text as whole words: "save" is not in "unsaved". */
export function hasWords(text: string, part: string): boolean {
  const [within, sought] = [plain(text), plain(part)];
  // Scripts that are written without spaces have no such edges.
  const joins = (pair: string) => /^[\p{Cased}\p{N}]{2}$/u.test(pair);
  for (let at = within.indexOf(sought); at >= 0 && sought; at = within.indexOf(sought, at + 1)) {
    const end = at + sought.length;
    if (!joins(within.charAt(at - 1) + within.charAt(at)) && !joins(within.slice(end - 1, end + 1)))
      return true;
  }
  return false;
}

function capitals(text: string): string {
  return plain(text).toUpperCase();
}

function wordsIn(text: string): string[] {
  return capitals(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Tests for a link that shows other words than these. Most controls are links, and naming them all is slow. */
export function saysOtherThan(text: string): (control: Element) => boolean {
  const [whole, words] = [capitals(text), wordsIn(text)];
  return (control) => {
    const first = control.localName === "a" && firstTextIn(control);
    if (!first || whole.includes(capitals(first.data))) return false;
    const own = capitals(control.textContent);
    return (
      !words.some((word) => own.includes(word)) &&
      !control.matches(NOT_AS_WRITTEN) &&
      !control.querySelector(NOT_AS_WRITTEN) &&
      (first.parentNode === control || isRendered(first.parentNode as Element))
    );
  };
}

function firstTextIn(element: Element): Text | undefined {
  let node = element.firstChild;
  while (node && !(node instanceof Text && !isBlank(node.data))) node = node.firstChild ?? node.nextSibling;
  return node instanceof Text ? node : undefined;
}

/** The elements whose source has every word of the text, as it must if they show it. */
export function withWordsOf(text: string, elements: Element[]): Set<Element> {
  return withSourceLike(
    elements,
    wordsIn(text).map((word) => patternOf(word, "")),
  );
}

/** The elements whose source has the text in one piece. The source lacks the spaces between blocks. */
export function withLettersOf(text: string, elements: Element[]): Set<Element> {
  return withSourceLike(elements, [patternOf(capitals(text).replaceAll(" ", ""), "\\s*")]);
}

function patternOf(letters: string, between: string): RegExp {
  const units = letters.slice(0, MOST_LETTERS).match(/.[\udc00-\udfff]?/gs) ?? [];
  return new RegExp(units.map((it) => it.replace(/[$()*+.?[\\\]^{|}]/, "\\$&")).join(between), "i");
}

/** The elements are in document order. Inside one that fails, none is tried. */
function withSourceLike(elements: Element[], patterns: RegExp[]): Set<Element> {
  const fits = (source: string) => patterns.every((pattern) => pattern.test(source));
  // Making a source plain is slow, and most that fit do so as they stand. A style may draw "ß" as "SS".
  const passes = (source: string) =>
    fits(source) || (!isAscii(source) && fits(asTyped(source).toUpperCase()));
  const [passed, failed] = [new Set<Element>(), new Set<Element | null>()];
  for (const element of elements) {
    const { shadowRoot } = element;
    const mayPass = shadowRoot !== null || !failed.has(element.parentElement);
    (mayPass && passes((shadowRoot?.textContent ?? "") + element.textContent) ? passed : failed).add(element);
  }
  return passed;
}
