// Finds the one element that a target means.

import { nameOf } from "./aria/name";
import { matches } from "./aria/native";
import { inOnePass, perPass } from "./aria/pass";
import { roleOf } from "./aria/role";
import { isRendered } from "./aria/visibility";
import { allElements, flatClosest, flatContains } from "./dom";
import { elementOf } from "./elements";
import { AgentError } from "./errors";
import { frameElementOf } from "./frames";
import { changeSince, type Identity, identityOf, mention, twinsOf } from "./identity";
import { CONTROLS } from "./see/kinds";
import { recall, type Sighting } from "./walked";
import { equalTo, fold, hasWords, saysOtherThan, withWordsOf } from "./wording";

/** Core's `Query`. */
export type Query =
  | ({ by: "shown" } & Identity)
  | ({ by: "walked" } & Sighting)
  | { by: "held"; id: number }
  | { by: "frame"; frame: string }
  | Sought;

type Sought =
  | { by: "css"; css: string }
  | { by: "xpath"; xpath: string }
  | { by: "text" | "bare"; text: string }
  | { by: "role"; role: string | null; name: string | null };

type Test = (element: Element) => boolean;
type Search = () => Element[];

const MAX_CANDIDATES = 10;
const NEW_SNAPSHOT = { suggestion: "Take a new snapshot." };
/** XPath, and the selectors of Playwright and jQuery. */
const FOREIGN_SYNTAX = /\b(xpath=|get_?by_?[a-z]+\()|["`](role=|\/\/)|:(has-text|text|contains)\(| >> /i;
/** Above the rank of any search. */
const HIDDEN_RANK = 20;

type Ref = Extract<Query, { by: "shown" | "walked" }>;

export function isRef(query: Query): query is Ref {
  return query.by === "shown" || query.by === "walked";
}

export function shownFor(ref: Ref): Identity {
  return ref.by === "walked" ? recall(ref) : ref;
}

/** Among equally good matches of a text, those that `suits` the action count alone. */
export function resolve(query: Query, suits?: Test): Element {
  return inOnePass(() => {
    if (isRef(query)) return resolveShown(shownFor(query));
    if (query.by === "held") return resolveHeld(query.id);
    if (query.by === "frame") return frameElementOf(query.frame);
    const all = bestMatches(query)?.elements ?? [];
    const suited =
      suits && query.by !== "css" && query.by !== "xpath" && !isMeantAsSelector(query)
        ? all.filter(suits)
        : [];
    const found = suited.length > 0 ? suited : all;
    if (found.length > 1 && !leadToOnePlace(found)) {
      throw ambiguous(`${found.length} elements match ${describeQuery(query)}`, found);
    }
    if (found[0]) return found[0];
    throw new AgentError("ELEMENT_NOT_FOUND", `no element matches ${describeQuery(query)}`, {
      suggestion: FOREIGN_SYNTAX.test(describeQuery(query))
        ? 'A target is a ref, visible text, a label, plain CSS, or a role and name: button "Save".'
        : "Take a snapshot to see what the page holds.",
    });
  });
}

function resolveHeld(id: number): Element {
  const element = elementOf(id);
  if (!element) throw new AgentError("STALE_REF", "the selected element has gone");
  return element;
}

function resolveShown(shown: Identity): Element {
  const was = shown.name ? `${shown.role} ${JSON.stringify(shown.name)}` : shown.role;
  const element = elementOf(shown.id);
  const change = element ? changeSince(shown, element) : "has gone";
  if (element && !change) return element;
  const twins = element ? [] : twinsOf(shown);
  if (twins.length > 1)
    throw ambiguous(`the ${was} was replaced, and ${twins.length} elements look like it`, twins);
  if (twins[0]) return twins[0];
  throw new AgentError("STALE_REF", `the ${was} that was shown ${change}`, NEW_SNAPSHOT);
}

/**
 * The shown matches of the first search that has any. A hidden control with the whole text comes before a part
 * of some other text: it is about to appear, or else the caller should hear that it is hidden.
 */
function bestMatches(query: Sought): { rank: number; elements: Element[] } | undefined {
  const { whole, partial = [] } = searchesFor(query);
  let hidden: { rank: number; elements: Element[] } | undefined;
  for (const [rank, search] of [...whole, ...partial].entries()) {
    if (rank === whole.length && hidden?.elements.some(isControl)) break;
    const elements = search();
    const shown = elements.filter(isShown);
    if (shown.length > 0) return { rank, elements: inReach(shown) };
    if (elements.length > 0) hidden ??= { rank: rank + HIDDEN_RANK, elements };
  }
  return hidden;
}

function isShown(element: Element): boolean {
  return isRendered(element) || [...((element as HTMLInputElement).labels ?? [])].some(isRendered);
}

/** Where a modal dialog is open, what is behind it is not meant. */
function inReach(elements: Element[]): Element[] {
  if (elements.length === 1) return elements;
  const isIn = (css: string) => (element: Element) =>
    flatClosest(element, (above) => matches(above, css)) !== null;
  const inModal = elements.filter(isIn(":modal, [aria-modal=true]"));
  const live =
    inModal.length > 0
      ? inModal
      : elements.filter((element) => !isIn("[inert], [aria-hidden=true]")(element));
  return live.length > 0 ? live : elements;
}

function isControl(element: Element): boolean {
  return CONTROLS.has(roleOf(element));
}

/** "Address" and "Menu" are also the names of tags, but nobody writes a selector so. */
function isMeantAsSelector(query: Sought): boolean {
  return query.by === "bare" && !/^\p{Lu}[\p{L} ]*$/u.test(query.text) && isSelector(query.text);
}

function searchesFor(query: Sought): { whole: Search[]; partial?: Search[] } {
  if (query.by === "css") return { whole: [() => selectAll(query.css)] };
  if (query.by === "xpath") return { whole: [() => selectByXPath(query.xpath)] };
  if (query.by === "role") {
    const { name } = query;
    const role = query.role?.trim().toLowerCase();
    const withRole = () => everything(document).filter((element) => !role || roleOf(element) === role);
    if (name === null) return { whole: [withRole] };
    const named = (fits: (text: string) => boolean) => () =>
      withRole().filter((element) => fits(nameOf(element)));
    return {
      whole: [named((text) => text === name), named(equalTo(name))],
      partial: [named((text) => hasWords(text, name))],
    };
  }
  // A line of a snapshot, copied without its ref.
  const [, role = "", name] = /^([a-z]+) "(.*)"$/.exec(query.text) ?? [];
  if (query.by === "bare" && name && CONTROLS.has(role)) return searchesFor({ by: "role", role, name });
  const selected = () => (query.by === "bare" && isSelector(query.text) ? selectAll(query.text) : []);
  const whole = textSearches(query.text, true);
  return {
    whole: isMeantAsSelector(query) ? [selected, ...whole] : [...whole, selected],
    partial: textSearches(query.text, false),
  };
}

const everything = perPass((_: Document) => allElements());
const controls = perPass((_: Document) => everything(document).filter(isControl));
const holdersOf = perPass((text: string) => withWordsOf(text, everything(document)));

/** Controls by their name, then any element by its text or label. */
function textSearches(wanted: string, isWhole: boolean): Search[] {
  const fits = isWhole ? equalTo(wanted) : (text: string) => hasWords(text, wanted);
  const labelsOf = (element: Element) => [nameOf(element), element.getAttribute("placeholder") ?? ""];
  const byName = () => {
    const isOther = isWhole ? saysOtherThan(wanted) : () => false;
    const found = innermost(controls(document).filter((it) => !isOther(it) && labelsOf(it).some(fits)));
    const sameCase = found.filter((control) => nameOf(control) === wanted && isShown(control));
    return sameCase.length > 0 ? sameCase : found;
  };
  const byText = () => {
    const holders = holdersOf(wanted);
    // Reading what a large element shows takes long, and what lies inside it often settles the matter.
    const settled = new Set<Element | null>();
    const shows = (element: Element) => {
      if (!holders.has(element)) return false;
      if (settled.has(element)) {
        settled.add(element.parentElement);
        return false;
      }
      if (!isRendered(element)) return false;
      const text = (element as HTMLElement).innerText ?? element.textContent;
      const isFit = fits(text);
      if (isFit || (isWhole && fold(text).length > 2 * wanted.length + 8)) settled.add(element.parentElement);
      return isFit;
    };
    const isLabelled = (element: Element) =>
      matches(element, "[aria-label], [aria-labelledby], [alt], [title]") && fits(nameOf(element));
    const found = everything(document)
      .toReversed()
      .filter((element) => shows(element) || isLabelled(element));
    return [...new Set(innermost(found.reverse()).map(ownerOfText))];
  };
  return [byName, byText];
}

/** The control that a piece of text is on, or is the label of. */
function ownerOfText(element: Element): Element {
  const owner = flatClosest(
    element,
    (above) => isControl(above) && !matches(above, "[contenteditable], [role=listbox]"),
  );
  return owner ?? element.closest("label")?.control ?? element;
}

function leadToOnePlace(elements: Element[]): boolean {
  const address = elements[0]?.getAttribute("href") ?? "";
  const isSame = (element: Element) =>
    element.getAttribute("href") === address && element.textContent === elements[0]?.textContent;
  return !/^(#!?|javascript:.*)?$/.test(address) && elements.every(isSame);
}

export function innermost(elements: Element[]): Element[] {
  return elements.filter((element, index) => !flatContains(element, elements[index + 1] ?? null));
}

function isSelector(css: string): boolean {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

export function selectAll(css: string): Element[] {
  if (!isSelector(css)) throw new AgentError("INVALID_ARGS", `\`${css}\` is not a CSS selector`);
  const inDocument = [...document.querySelectorAll(css)];
  return inDocument.length > 0 ? inDocument : allElements().filter((element) => element.matches(css));
}

export function selectByXPath(xpath: string): Element[] {
  let found: XPathResult;
  try {
    found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw new AgentError("INVALID_ARGS", `\`${xpath}\` is not an XPath of elements`);
  }
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return nodes.filter((node) => node instanceof Element);
}

function describeQuery(query: Sought): string {
  if (query.by === "role")
    return JSON.stringify({ role: query.role ?? undefined, name: query.name ?? undefined });
  return JSON.stringify(query.by === "css" ? query.css : query.by === "xpath" ? query.xpath : query.text);
}

export function ambiguous(message: string, candidates: Element[]): AgentError {
  return new AgentError("AMBIGUOUS_TARGET", message, {
    suggestion: "Use the ref of one candidate.",
    details: { candidates: candidates.slice(0, MAX_CANDIDATES).map(mention) },
  });
}

export const locateMethods = {
  recall: ({ target }: { target: Ref }) => shownFor(target),
  /** Lets the host compare frames. */
  rank: ({ target }: { target: Sought }) => inOnePass(() => bestMatches(target)?.rank),
  matches: ({ target }: { target: Sought }) =>
    inOnePass(() => bestMatches(target)?.elements.slice(0, MAX_CANDIDATES).map(identityOf) ?? []),
};
