// Looking at single elements: `get` and `find`.

import { descriptionOf, nameOf } from "../aria/name";
import { matches } from "../aria/native";
import { roleOf } from "../aria/role";
import { isSecret, MASK, maskCardNumbers, statesOf, valueOf } from "../aria/state";
import { withStyleIndex } from "../aria/styles";
import { squeeze } from "../aria/text";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest, flatContains } from "../dom";
import { type Identity, identityOf } from "../identity";
import { innermost, selectAll } from "../locate";
import { plain, saysOtherThan, withLettersOf, withWordsOf } from "../wording";
import { type Context, contextOf, contextOfPage } from "./context";
import { CONTROLS } from "./kinds";
import { cleaned } from "./lines";
import type { Bounds, SeenNode } from "./node";
import { boundsOf, boxOf } from "./sight";
import { joined, shortened } from "./tidy";
import { tellTwinsApart } from "./twins";
import { verdictOnElement, Walk } from "./walk";

const LONGEST_MATCH_TEXT = 200;
const INDEXED_SHARE = 0.2;

/** Core's `Summary`. */
interface Summary {
  role: string;
  name: string;
  value: string | undefined;
  text: string;
  states: string[];
}

function walk(root: Element, page: Context, reading: boolean): SeenNode[] {
  return new Walk(page, { reading, omitBehind: false, deadline: Infinity }).run(root);
}

/** The style index takes in the whole page, so it pays only where these elements are a good part of that. */
function readingAll<T>(elements: Element[], read: () => T): T {
  const sizeOf = (root: Element) => Element.prototype.getElementsByTagName.call(root, "*").length;
  const size = elements.reduce((sum, element) => sum + sizeOf(element) + 1, 0);
  return size > INDEXED_SHARE * sizeOf(document.documentElement) ? withStyleIndex(read) : read();
}

function plainPage(): Context {
  return contextOfPage(window === top ? "rgb(255, 255, 255)" : undefined, undefined);
}

/** The text that a person sees in the element. */
function seenText(element: Element, page: Context): string {
  const isShown = ({ role, states }: SeenNode) =>
    /^(text|code|math)$/.test(role) && !states?.includes("hidden");
  const nodes = walk(element, page, true);
  // An element's node takes the break or space before its first text.
  nodes.forEach((node, at) => {
    const before = nodes[at - 1];
    if (before && !isShown(before) && node.join === "") node.join = before.join;
  });
  return joined(tabulated(nodes, isShown), "\n").trim();
}

/** The shown nodes, with a tab between the cells of a row, so that an empty cell keeps its place. */
function tabulated(nodes: SeenNode[], isShown: (node: SeenNode) => boolean): SeenNode[] {
  let [gap, cellDepth] = ["", Infinity];
  return nodes.flatMap((node, at) => {
    const isCell = /^((grid)?cell|(column|row)header|spanned)$/.test(node.role);
    if (isCell) [gap, cellDepth] = [nodes[at - 1]?.role === "row" ? "\n" : `${gap}\t`, node.depth];
    else if (node.depth <= cellDepth) [gap, cellDepth] = ["", Infinity];
    if (!isShown(node)) return [];
    const lead = gap;
    gap = "";
    return lead ? { ...node, join: "", name: lead + node.name } : node;
  });
}

export function visibleText(element: Element): string {
  return isRendered(element) ? seenText(element, plainPage()) : "";
}

function summarize(element: Element, page: Context): Summary {
  const inside = contextOf(element, page);
  const seen = seenText(element, page);
  const source = matches(element, "script, style, textarea, select") ? "" : (element.textContent ?? "");
  const hidden =
    !isRendered(element) ||
    verdictOnElement(element, inside, page) !== "seen" ||
    (seen === "" && squeeze(source) !== "" && !inside.ink.isLegible(element));
  const states = statesOf(element);
  if (hidden) states.push("hidden");
  if (inside.inert) states.push("inert");
  const text = hidden && seen === "" ? cleaned(squeeze(source)) : seen;
  return {
    role: roleOf(element),
    name: maskCardNumbers(nameOf(element)),
    value: valueOf(element),
    text,
    states,
  };
}

export function inspect(
  element: Element,
): Summary & { description: string; attributes: object; bounds: Bounds } {
  const secret = isSecret(element);
  const typed = secret ? (element as HTMLInputElement).value : "";
  // Frameworks copy what is typed into attributes.
  const shown = ({ name, value }: Attr) =>
    secret && value && (name === "value" || (name !== "type" && value === typed))
      ? MASK
      : maskCardNumbers(value);
  return {
    ...readingAll([element], () => summarize(element, plainPage())),
    description: maskCardNumbers(descriptionOf(element)),
    attributes: Object.fromEntries(
      [...Reflect.get(Element.prototype, "attributes", element)].map((attribute) => [
        attribute.name,
        shown(attribute),
      ]),
    ),
    bounds: boundsOf(boxOf(element)),
  };
}

export interface Filters {
  role: string | null;
  name: string | null;
  text: string | null;
  css: string | null;
  limit: number;
}

interface Match extends Summary {
  identity: Identity;
  context: string | undefined;
}

/** The rendered elements that pass every filter, and the child frames that a person can see. */
export function find(
  { role, name, text, css, limit }: Filters,
  counts: (element: Element) => boolean = () => true,
): {
  matches: Match[];
  count: number;
  frames: string[];
} {
  const page = plainPage();
  const all = allElements();
  // `selectAll` refuses a bad selector, but looks in shadow trees only when the document has no match.
  const selected = new Set(css === null ? [] : selectAll(css));
  let found = css === null ? all : all.filter((element) => selected.has(element) || matches(element, css));
  if (role !== null) found = found.filter((element) => roleOf(element) === role);
  if (name !== null) {
    const part = plain(name);
    found = found.filter((element) => plain(nameOf(element)).includes(part));
  }
  const alone = role === null && css === null && name === null;
  if (text === null) found = found.filter(isRendered);
  else {
    const [among, part] = [found, plain(text)];
    const [holders, isOther] = [withLettersOf(part, among), saysOtherThan(part)];
    found = withText(
      among.filter((it) => !isOther(it)),
      holders,
      part,
      alone,
      page,
    );
    // A style sheet may add words, hidden text may lie between them, and a formula's signs are ours.
    if (found.length === 0)
      found = withText(among, /[ ^_/]/.test(part) ? withWordsOf(part, among) : holders, part, alone, page);
  }
  found = found.filter(counts);

  const matchOf = (element: Element): Match => {
    const summary = summarize(element, page);
    const shown = summary.text === summary.name || summary.states.includes("hidden") ? "" : summary.text;
    return {
      ...summary,
      text: shortened(shown, LONGEST_MATCH_TEXT),
      identity: identityOf(element),
      context: undefined,
    };
  };
  const first = found.slice(0, limit);
  const listed = readingAll(first, () => first.map(matchOf));
  if (new Set(listed.map((match) => `${match.role} ${match.name} ${match.text}`)).size < listed.length) {
    const nodes = withStyleIndex(() => walk(document.documentElement, page, false));
    tellTwinsApart(nodes);
    const contexts = new Map(nodes.filter((node) => node.control).map((node) => [node.source, node.context]));
    listed.forEach((match, at) => {
      match.context = contexts.get(found[at]);
    });
  }
  const frames = all
    .filter((element) => /^i?frame$/.test(element.localName))
    .flatMap((frame) => walk(frame, page, false)[0]?.frame?.id ?? []);
  return { matches: listed, count: found.length, frames };
}

/** With no other filter, text means the smallest element that shows it, or the control that this is part of. */
function withText(
  elements: Element[],
  holders: Set<Element>,
  part: string,
  alone: boolean,
  page: Context,
): Element[] {
  const isControl = (element: Element) => CONTROLS.has(roleOf(element));
  const isNamed = (element: Element) => isControl(element) && plain(nameOf(element)).includes(part);
  const shows = (element: Element) => isNamed(element) || plain(seenText(element, page)).includes(part);
  const candidates = elements.filter(
    (element) => (holders.has(element) || isNamed(element)) && isRendered(element),
  );
  if (!alone) return readingAll(candidates, () => candidates.filter(shows));
  const deepest = new Set(innermost(candidates));
  // What lies inside it may have the words too, unseen.
  const saysItself = (element: Element) =>
    [...element.childNodes].some((child) => child instanceof Text && plain(child.data).includes(part));
  const owners = innermost(
    candidates.filter((element) => (deepest.has(element) || saysItself(element)) && shows(element)),
  ).map((element) => flatClosest(element, isControl) ?? element);
  const labelsOwner = (element: Element) => {
    const control = element.closest("label")?.control;
    return (
      control &&
      control !== element &&
      isRendered(control) &&
      !flatContains(control, element) &&
      isNamed(control)
    );
  };
  return [...new Set(owners)].filter((element) => isControl(element) || !labelsOwner(element));
}
