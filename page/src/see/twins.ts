// Tells controls with the same role and name apart, by the text that they stand with.

import { contains } from "../aria/native";
import { perPass } from "../aria/pass";
import { looseLabelOf } from "../aria/relations";
import { partsOfRow } from "../aria/rows";
import { squeeze } from "../aria/text";
import { flatParent } from "../dom";
import { endOf, type SeenNode } from "./node";
import { shortened } from "./tidy";

const LONGEST_CONTEXT = 40;
/** How many nodes either side of a twin are searched. */
const REACH = 24;

export function tellTwinsApart(nodes: readonly SeenNode[]): void {
  const groups = new Map<string, number[]>();
  nodes.forEach((node, index) => {
    const isKnownByContent =
      node.name === "" && (nodes[index + 1]?.depth ?? 0) > node.depth && node.value === undefined;
    if (!node.control || isKnownByContent) return;
    const key = `${node.role} ${node.name || (node.placeholder ?? "")}`;
    const group = groups.get(key);
    if (group) group.push(index);
    else groups.set(key, [index]);
  });
  for (const group of groups.values()) {
    if (group.length > 1 && !leadToOnePlace(group.map((index) => nodes[index] as SeenNode))) {
      giveContexts(nodes, group);
    } else {
      for (const index of group) nameAfterNeighbour(nodes, index);
    }
  }
}

/** A field that its page has not labelled is known by the text next to it. */
function nameAfterNeighbour(nodes: readonly SeenNode[], index: number): void {
  const node = nodes[index] as SeenNode;
  if (node.name || node.placeholder || !(node.source as Element).matches("input, select, textarea")) return;
  const nearest = beside(nodes, index)[0];
  if (nearest && (nearest.role === "text" || looseLabelOf(node.source as Element)))
    node.context = labelOf(nearest);
}

/** Links to the same address are interchangeable. */
function leadToOnePlace(twins: readonly SeenNode[]): boolean {
  const addresses = twins.map(({ source }) => (source as Element).getAttribute("href") ?? "");
  return addresses.every((address) => address === addresses[0] && !/^(#!?|javascript:.*)?$/.test(address));
}

const parentOf = perPass(flatParent);

/** Each twin's card: its highest ancestor that holds no other twin. */
function cardsOf(twins: readonly Node[]): Node[] {
  const holdsSeveral = new Map<Node, boolean>();
  for (const twin of twins) {
    for (let above: Node | null = twin; above && !holdsSeveral.get(above); above = parentOf(above)) {
      holdsSeveral.set(above, holdsSeveral.has(above));
    }
  }
  return twins.map((twin) => {
    let card = twin;
    for (let above = parentOf(card); above && !holdsSeveral.get(above); above = parentOf(above)) card = above;
    return card;
  });
}

function isInside(node: Node | undefined, card: Node): boolean {
  let inner = node;
  while (inner && !contains(card, inner)) inner = (inner.getRootNode() as ShadowRoot).host;
  return inner !== undefined;
}

function giveContexts(nodes: readonly SeenNode[], group: readonly number[]): void {
  const cards = cardsOf(group.map((index) => nodes[index]?.source as Node));
  const labels = group.map((index, at) => labelsAround(nodes, index, cards[at] as Node));
  const uses = new Map<string, number>();
  for (const own of labels) for (const label of new Set(own)) uses.set(label, (uses.get(label) ?? 0) + 1);
  const contexts = labels.map((own) => {
    const first = own.find((label) => uses.get(label) !== group.length) ?? "";
    // A row's number or id is unique, but it is not what a person knows the row by.
    const best = own.find((label) => uses.get(label) === 1 && /\p{L}/u.test(label));
    const telling = uses.get(first) === 1 && /\p{L}/u.test(first) ? undefined : best;
    const second =
      telling ?? (uses.get(first) === 1 ? undefined : own.find((label) => uses.get(label) === 1));
    return second ? `${first}, ${second}` : first;
  });
  const alike = Map.groupBy(contexts.keys(), (at) => contexts[at] as string);
  for (const [context, members] of alike) {
    members.forEach((at, rank) => {
      const place = members.length > 1 ? `${rank + 1} of ${members.length}` : "";
      (nodes[group[at] as number] as SeenNode).context =
        context && place ? `${context}, ${place}` : context || place || undefined;
    });
  }
}

/** The twin's description, and the words in its card, headings first; failing those, the words beside it. */
function labelsAround(nodes: readonly SeenNode[], index: number, card: Node): string[] {
  const twin = nodes[index] as SeenNode;
  let [start, end] = [index, index + 1];
  const parts = card instanceof Element ? partsOfRow(card) : [card];
  const isInCard = (at: number) => parts.some((part) => isInside(nodes[at]?.source, part));
  while (start > index - REACH && isInCard(start - 1)) start--;
  while (end < index + REACH && isInCard(end)) end++;
  const inCard = nodes.slice(start, end).filter((node) => says(node, twin));
  const inGrid = inCard.length === 0 && headersOf(nodes, twin, card);
  if (inGrid) return [inGrid];
  const found = inCard.some((node) => node.role !== "button") ? inCard : beside(nodes, index);
  found.sort((a, b) => Number(b.role === "heading") - Number(a.role === "heading"));
  const own = twin.description && twin.name ? [shortened(twin.description, LONGEST_CONTEXT)] : [];
  return [...own, ...found.slice(0, 8).map(labelOf)];
}

const placesIn = perPass(
  (nodes: readonly SeenNode[]) => new Map(nodes.map(({ source }, at) => [source, at])),
);

/** For a twin that shares its row with others: the first words of that row, and those over its column. */
function headersOf(nodes: readonly SeenNode[], twin: SeenNode, card: Node): string | undefined {
  if (!(card instanceof HTMLTableCellElement)) return undefined;
  const wordsIn = (part: Element | null | undefined) => {
    const start = placesIn(nodes).get(part ?? undefined);
    const first =
      start !== undefined && nodes.slice(start, endOf(nodes, start)).find((node) => says(node, twin));
    return first && !first.control ? labelOf(first) : undefined;
  };
  const header = card.closest("table")?.rows[0]?.cells[card.cellIndex];
  return [wordsIn(card.parentElement), header?.localName === "th" && wordsIn(header)]
    .filter(Boolean)
    .join(", ");
}

function labelOf(node: SeenNode): string {
  return shortened(squeeze(node.value || node.name), LONGEST_CONTEXT);
}

function says(node: SeenNode, twin: SeenNode): boolean {
  const words = node.value || (node.name === twin.name ? "" : node.name);
  return node !== twin && /[\p{L}\p{N}]/u.test(words) && !node.states?.includes("hidden");
}

/** The nodes from a control to the next of its kind, nearest first, on the side where its words would be. */
function beside(nodes: readonly SeenNode[], index: number): SeenNode[] {
  const control = nodes[index] as SeenNode;
  const leads = control.join === undefined || /^(checkbox|radio|switch)$/.test(control.role);
  const after = nodes[index + 1];
  if (after && looseLabelOf(control.source as Element)?.contains(after.source ?? null)) return [after];
  const step = leads && after?.role === "text" && after.join !== undefined ? 1 : -1;
  const found: SeenNode[] = [];
  for (let at = index + step; Math.abs(at - index) < REACH; at += step) {
    const node = nodes[at];
    if (!node || (node.role === control.role && node.name === control.name)) break;
    if (step === 1 && node.join === undefined) break;
    if (says(node, control)) found.push(node);
  }
  return found;
}
