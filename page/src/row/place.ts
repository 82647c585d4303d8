// Finds the row or card that gives a control its meaning.

import { nameOf } from "../aria/name";
import { contains, matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { styleOf } from "../aria/styles";
import { allElements, flatParent, isTickBox } from "../dom";
import { CONTROLS, hasHandlerAttribute, POINTING } from "../see/kinds";
import { listenedFor } from "../see/listened";
import { asReported, isWordy, MAX_TEXTS, picturesIn, type Step, textsBeside, textsIn } from "./texts";
import { DIALOGS, headingIn, titleOf } from "./titles";

/** Where the telling text is: in a holder, in the siblings before or after it, in its title, or in an address. */
export type Kind = "in" | "before" | "after" | "title" | "link" | "pictures";

const ROWS = "li, tr, [role=listitem], [role=row], [role=option], [role=treeitem]";
const ARTICLES = "article, [role=article]";
const CARDS =
  "[data-id], [data-key], [data-index], .card, .item, [class$=-card], [class$=-item], [class$=-row]";
const MAX_LEVELS = 12;

const parentOf = perPass(flatParent);

export function textsOf(kind: Kind, holder: Element): string[] {
  if (kind === "in") return textsIn(holder);
  if (kind === "title") return titleOf(holder).map(asReported);
  if (kind === "link") return [asReported(holder.getAttribute("href") ?? "")];
  if (kind === "pictures") return picturesIn(holder);
  return textsBeside(holder, kind === "before" ? "previousSibling" : "nextSibling").map(asReported);
}

/** Whether it has pictures, and no text of its own between it and the next of its kind. */
function isTile(card: Element): boolean {
  const adjoins = (other: Element | null, step: Step) =>
    other?.localName === card.localName && textsBeside(card, step).length === 0;
  return (
    picturesIn(card).length > 0 &&
    (adjoins(card.previousElementSibling, "previousSibling") ||
      adjoins(card.nextElementSibling, "nextSibling"))
  );
}

export function isOperable(element: Element): boolean {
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
export const lineageOf = perPass((element: Element): Element[] => {
  const lineage: Element[] = [];
  const { body } = document;
  for (let above: Element | null = element; above && above !== body; above = parentOf(above)) {
    if (lineage.push(above) === MAX_LEVELS) break;
  }
  return lineage;
});

export const isWholePage = perPass((holder: Element): boolean => {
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

/** Whether a namesake stands among the very same words, as in each card's row of buttons. */
function isBoilerplate(holder: Element, element: Element): boolean {
  const other = namesakesOf(element).find((it) => !contains(holder, it));
  const counterpart = other && lineageOf(other)[lineageOf(element).indexOf(holder)];
  return counterpart !== undefined && textsIn(counterpart).join() === textsIn(holder).join();
}

/** What tells a card from the others, where its own words do not. */
function placeBeside(card: Element, element: Element): [Kind, Element] {
  if (isTile(card)) return ["pictures", card];
  const leads = isTickBox(element) || leadsItsText(card.parentNode as Node, card);
  return [leads ? "after" : "before", card];
}

export function placeOf(element: Element, maySearch: boolean): [Kind, Element] | undefined {
  const lineage = lineageOf(element);
  const saysMore = (holder: Element) => textsIn(holder).length > textsIn(element).length;
  const row = lineage.find(
    (holder) =>
      isRow(holder) && (holder === element ? matches(holder, ROWS) && !nameOf(holder) : saysMore(holder)),
  );
  if (!maySearch) return row && ["in", row];
  const address = element instanceof HTMLAnchorElement ? element.getAttribute("href") : null;
  if (address && !/^(#!?|javascript:.*)$/.test(address)) {
    if (row) return ["in", row];
    return (linksByText(document).get(element.textContent)?.size ?? 0) > 1 ? ["link", element] : undefined;
  }
  if (!isOperable(element)) return row && ["in", row];
  if (row && (row === element || !isBoilerplate(row, element))) return ["in", row];
  const name = nameOf(element);
  const namesakes = namesakesOf(element);
  const isKnownByText = !name && !CONTROLS.has(roleOf(element)) && textsIn(element).length > 0;
  const card = namesakes.length > 1 && lineage.findLast((holder) => !sharedAncestors(namesakes).get(holder));
  if (card && textsIn(card).length < MAX_TEXTS) {
    if (isKnownByText || (saysMore(card) && !isBoilerplate(card, element))) return ["in", card];
    const beside = placeBeside(card, element);
    return saysMore(card) && textsOf(...beside).length === 0 ? ["in", card] : beside;
  }
  if (row) return ["in", row];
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
