// Finds the one element that a target means.

import { nameOf } from "./aria/name";
import { inOnePass } from "./aria/pass";
import { roleOf } from "./aria/role";
import { isRendered } from "./aria/visibility";
import { flatContains } from "./dom";
import { elementOf } from "./elements";
import { AgentError } from "./errors";
import { describe, type Identity, identityOf, mention, rowOf } from "./identity";

/** Core's `Query`. */
export type Query =
  | ({ by: "shown" } & Identity)
  | { by: "css"; css: string }
  | { by: "text" | "bare"; text: string }
  | { by: "role"; role: string | null; name: string | null };

type Search = () => Element[];

const MAX_CANDIDATES = 10;
const NEW_SNAPSHOT = { suggestion: "Take a new snapshot." };

export function resolve(query: Query): Element {
  return inOnePass(() => {
    if (query.by === "shown") return resolveShown(query);
    const found = bestMatches(query)?.elements ?? [];
    if (found.length > 1) throw ambiguous(`${found.length} elements match ${describeQuery(query)}`, found);
    if (found[0]) return found[0];
    throw new AgentError("ELEMENT_NOT_FOUND", `no element matches ${describeQuery(query)}`, {
      suggestion: "Take a snapshot to see what the page holds.",
    });
  });
}

function resolveShown(shown: Identity): Element {
  const looksAsShown = (element: Element) =>
    roleOf(element) === shown.role && nameOf(element) === shown.name && rowOf(element) === shown.row;
  const was = `${shown.role} ${JSON.stringify(shown.name)}`;
  const element = elementOf(shown.id);
  if (element) {
    if (looksAsShown(element)) return element;
    const change = rowOf(element) === shown.row ? `is now ${describe(element)}` : "is now in another row";
    throw new AgentError("STALE_REF", `the ${was} that was shown ${change}`, NEW_SNAPSHOT);
  }
  const twins = allElements().filter((twin) => looksAsShown(twin) && isRendered(twin));
  if (twins.length > 1)
    throw ambiguous(`the ${was} was replaced, and ${twins.length} elements look like it`, twins);
  if (twins[0]) return twins[0];
  throw new AgentError("STALE_REF", `the ${was} that was shown has gone`, NEW_SNAPSHOT);
}

/** The matches of the first search that has any; shown ones, if there are some. */
function bestMatches(query: Exclude<Query, Identity>): { rank: number; elements: Element[] } | undefined {
  let hidden: { rank: number; elements: Element[] } | undefined;
  const searches = searchesFor(query);
  for (const [rank, search] of searches.entries()) {
    const elements = search();
    const shown = elements.filter(isRendered);
    if (shown.length > 0) return { rank, elements: shown };
    if (elements.length > 0) hidden ??= { rank: rank + searches.length, elements };
  }
  return hidden;
}

function searchesFor(query: Exclude<Query, Identity>): Search[] {
  switch (query.by) {
    case "css":
      return [() => selectAll(query.css)];
    case "text":
      return textSearches(query.text);
    case "bare":
      return [() => (isSelector(query.text) ? selectAll(query.text) : []), ...textSearches(query.text)];
    case "role": {
      const withRole = () => allElements().filter((element) => !query.role || roleOf(element) === query.role);
      if (query.name === null) return [withRole];
      return comparisons(query.name).map(
        (fits) => () => withRole().filter((element) => fits(nameOf(element))),
      );
    }
  }
}

function textSearches(text: string): Search[] {
  return comparisons(text).flatMap((fits) => [
    () => innermost(allElements().filter((element) => fits(nameOf(element)))),
    () =>
      innermost(allElements().filter((element) => isRendered(element) && fits(element.textContent ?? ""))),
  ]);
}

/** The whole text first, then a part of it; both ignore case and spacing. */
function comparisons(wanted: string): ((text: string) => boolean)[] {
  const folded = fold(wanted);
  return [(text) => fold(text) === folded, (text) => fold(text).includes(folded)];
}

export function fold(text: string): string {
  return text.replace(/\s+/g, " ").trim().toLowerCase();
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

/** Every element in document order, inside open shadow roots too. */
export function allElements(root: Document | ShadowRoot = document, found: Element[] = []): Element[] {
  for (const element of root.querySelectorAll("*")) {
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

export function selectAll(css: string): Element[] {
  if (!isSelector(css)) throw new AgentError("INVALID_ARGS", `\`${css}\` is not a CSS selector`);
  const inDocument = [...document.querySelectorAll(css)];
  return inDocument.length > 0 ? inDocument : allElements().filter((element) => element.matches(css));
}

function describeQuery(query: Exclude<Query, Identity>): string {
  if (query.by === "role")
    return JSON.stringify({ role: query.role ?? undefined, name: query.name ?? undefined });
  return JSON.stringify(query.by === "css" ? query.css : query.text);
}

function ambiguous(message: string, candidates: Element[]): AgentError {
  return new AgentError("AMBIGUOUS_TARGET", message, {
    suggestion: "Use the ref of one candidate.",
    details: { candidates: candidates.slice(0, MAX_CANDIDATES).map(mention) },
  });
}

export const locateMethods = {
  /** Lets the host compare frames. */
  matches: ({ target }: { target: Exclude<Query, Identity> }) =>
    inOnePass(() => {
      const best = bestMatches(target);
      return best && { rank: best.rank, elements: best.elements.slice(0, MAX_CANDIDATES).map(identityOf) };
    }),
};
