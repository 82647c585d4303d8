// The view and the section that a control is shown in. An app may show the next record in the same nodes.

import { contains, matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { isRendered } from "../aria/visibility";
import { flatParent } from "../dom";
import { CONTROLS } from "../see/kinds";
import { knownShadowRoots } from "../shadows";
import { isWholePage } from "./place";
import { textsIn } from "./texts";
import { DIALOGS, HEADINGS, headingIn, withoutCounts, wordsOf } from "./titles";

const AROUND_CONTENT = "nav, aside, footer, [role=navigation], [role=search], [role=tablist]";
const SECTIONS = `${DIALOGS}, section, article, [role=region]`;
/** Words, and a year or a record's own number. The heading of a list counts its rows in many ways. */
const TELLING = /\p{L}+|#\d+|(?<=\p{L} )\d{4,}$/gu;
const MOST_WORDS = 8;
const MOST_SPANNED = 20;

const mainHeading = perPass((_: Document) => document.querySelector("h1"));

function digest(text: string): string {
  return [...text].reduce((sum, it) => (Math.imul(sum, 31) + it.charCodeAt(0)) >>> 0, 0).toString(36);
}

function follows(element: Element, heading: Element): boolean {
  return (heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

const viewUnder = perPass((heading: Element) =>
  [document.URL, withoutCounts(textsIn(heading).join(" "))].map(digest),
);

/** Each word ends in a dot. None for a heading that is itself a count. */
const sectionUnder = perPass((heading: Element): string => {
  const isCount = /^\d+ \p{Ll}/u.test(textsIn(heading).join(" "));
  const words = isCount ? [] : (wordsOf(heading).match(TELLING) ?? []);
  return words
    .slice(0, MOST_WORDS)
    .map((word) => `${word.replace(/s$/, "")}.`)
    .join("");
});

/** The heading of the nearest dialog or section around the element. */
const headingAbove = perPass((element: Element): Element | undefined => {
  const holder = flatParent(element);
  if (!holder || holder === document.body) return undefined;
  const heading = headingIn(holder);
  const isOwn = heading && (heading.parentElement === holder || matches(holder, SECTIONS));
  if (!isOwn || contains(element, heading) || !follows(element, heading)) return headingAbove(holder);
  // The first of several headings may be about something else.
  const isAbout = matches(holder, DIALOGS) || (!isWholePage(holder) && isOnlyOneBefore(element, heading));
  return isAbout && isRendered(heading) ? heading : undefined;
});

const nextPeerOf = perPass((heading: Element) => {
  let next = heading.nextElementSibling;
  while (next && next.localName !== heading.localName) next = next.nextElementSibling;
  return next;
});

function isOnlyOneBefore(element: Element, heading: Element): boolean {
  const next = nextPeerOf(heading);
  return !next || !follows(element, next);
}

/** A cell of an earlier row that reaches down beside this one heads it too. */
function headOf(row: Element): Element | undefined {
  let above = row instanceof HTMLTableRowElement && hasSpans(document) ? row.previousElementSibling : null;
  for (let distance = 1; above && distance < MOST_SPANNED; above = above.previousElementSibling, distance++) {
    const first = above.firstElementChild;
    if (first instanceof HTMLTableCellElement && first.rowSpan > distance) return first;
  }
  return headingAbove(row);
}

const hasSpans = perPass((_: Document) => document.querySelector("[rowspan]") !== null);

/** For a control in a `row`, the heading over that. Then digests of the address and the main heading. */
export function settingOf(element: Element, row?: Element): string {
  if (element instanceof HTMLAnchorElement || !CONTROLS.has(roleOf(element))) return "";
  const main = mainHeading(document);
  const isContent = main && follows(element, main) && !element.closest(AROUND_CONTENT);
  const heading = row && headOf(row);
  if (!isContent && !heading) return "";
  return [heading ? sectionUnder(heading) : "", ...(isContent ? viewUnder(main) : [])].join();
}

const headings = perPass((_: Document) =>
  [document, ...knownShadowRoots()].flatMap((tree) => [...tree.querySelectorAll(HEADINGS)]),
);

/**
 * A row may move to another section, but its own must still be there. An address may change with a filter, and the
 * main heading with what is typed. Both change with the record.
 */
export function isStillSet(setting: string, row: Element | undefined): boolean {
  const [section = "", ...view] = setting.split(",");
  const head = section && row && headOf(row);
  // A heading may gain or lose a few words at its end.
  const isIt = (heading: Element) =>
    sectionUnder(heading).startsWith(section) ||
    (heading === head && section.startsWith(sectionUnder(heading)));
  if (head && !isIt(head) && !headings(document).some((it) => isIt(it) && isRendered(it))) return false;
  const main = view.length > 0 && mainHeading(document);
  return !main || viewUnder(main).some((now, at) => now === view[at]);
}
