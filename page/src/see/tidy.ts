// Once an element's content has been walked: removes what repeats its name, and what says nothing.

import { isNamedByContent } from "../aria/name";
import { MASK } from "../aria/state";
import { styleOf } from "../aria/styles";
import { squeeze, words } from "../aria/text";
import { isPainted } from "../aria/visibility";
import { hintAbout, iconIn } from "./hint";
import { alphaOf } from "./ink";
import { cleaned } from "./lines";
import { addState, type SeenNode } from "./node";
import { boxOf, isRoomy, type Verdict } from "./sight";

/** Text that no one sees is an honest label up to about this length, as "(opens in a new tab)" is. */
const LONGEST_UNSEEN_LABEL = 60;

export interface Unseen {
  text: string;
  /** Moved out of sight, as labels for screen readers are, and not made transparent. */
  away: boolean;
}

/** Roles whose node stands even with nothing in it. */
const STAND_EMPTY = words("cell gridcell columnheader rowheader img iframe progressbar meter separator");
/** Roles whose node stands on its name alone. */
const STAND_ON_NAME = words("heading code generic status alert graphics-symbol graphics-object");

/** Finishes `nodes[index]`, the last open node. `unseen` is the text inside it that was left out. */
export function closeNode(
  nodes: SeenNode[],
  index: number,
  verdict: Verdict,
  unseen: readonly Unseen[],
  reading: boolean,
): void {
  const node = nodes[index] as SeenNode;
  const first = nodes[index + 1];
  if (first?.join === " " && node.join === "") node.join = " ";
  const isUnseen = verdict === "faded" || verdict === "away";
  const repeatsContent = isNamedByContent(node.role) || node.control;
  if (isUnseen && !node.control && !first) node.name = "";
  else if (verdict === "pending" && (node.control || node.name || node.frame)) addState(node, "hidden");
  else if (isUnseen && (node.control || node.name)) markHidden(node);
  else if (repeatsContent && unseen.length > 0) removeUnseen(node, unseen);
  // A group, table or figure has its caption's name, in which a short piece of other content may appear by chance.
  else if (node.name)
    removeUnseen(
      node,
      unseen.filter(({ text }) => text.length > 12),
    );

  if (node.value === MASK) nodes.length = index + 1;
  if (node.role === "code") nameAfterContent(nodes, index, "\n");
  else if (first && !reading) {
    if (repeatsContent) dropRepeats(nodes, index);
    if (node.control && node.value === undefined && node.role !== "row") nameAfterContent(nodes, index, " ");
  }

  if (nodes.length === index + 1 && verdict === "seen" && !node.control) describeWordless(nodes, unseen);
  const isEmpty = nodes.length === index + 1;
  const isMerelyClickable = node.role === "generic" && !node.name && node.states?.[0] === "clickable";
  const isBlankArea = isEmpty && (isMerelyClickable || (node.role === "link" && !node.name));
  if (isBlankArea && (isUnseen || !isRoomy(boxOf(node.source as Element)))) nodes.pop();
  else if (isEmpty && node.control) {
    const isMute = !node.name && !node.placeholder && !node.value;
    if (isMute) node.description ||= hintAbout(node.source as Element);
  } else if (isEmpty) {
    const stands = STAND_EMPTY.has(node.role) || (node.name && STAND_ON_NAME.has(node.role));
    if (!(stands || node.states?.includes("unreadable")) || (isUnseen && !node.role.endsWith("cell")))
      nodes.pop();
  } else if (
    (isMerelyClickable && node.states?.length === 1 && holdsOneKindOfControl(nodes, index)) ||
    (/^(group|generic)$/.test(node.role) &&
      !node.referable &&
      !node.states &&
      repeatsParent(node, nodes[index - 1]))
  ) {
    nodes.splice(index, 1);
    for (const inner of nodes.slice(index)) inner.depth--;
  }
}

/** A tick in a table, or a spinner, says something with no words that a person sees. */
function describeWordless(nodes: SeenNode[], unseen: readonly Unseen[]): void {
  const node = nodes.at(-1) as SeenNode;
  const element = node.source as Element;
  const isCell = node.role === "cell" || node.role === "gridcell";
  if (node.name || !(isCell || node.role === "status") || !element.firstElementChild) return;
  const label = squeeze(unseen.map(({ text, away }) => (away ? text : "")).join(" "));
  const isLabelled = label !== "" && label.length <= LONGEST_UNSEEN_LABEL;
  const drawn = element.querySelector("svg, i, span");
  if (!isCell && isLabelled && isRoomy(boxOf(element))) node.name = cleaned(label);
  if (!isCell || !drawn || !isInked(drawn)) return;
  const name = isLabelled ? cleaned(label) : iconIn(element);
  if (name) nodes.push({ depth: node.depth + 1, role: "img", name, source: drawn });
}

function isInked(icon: Element): boolean {
  return isPainted(icon) && alphaOf(styleOf(icon).color) > 0 && isRoomy(boxOf(icon));
}

function repeatsParent(node: SeenNode, before: SeenNode | undefined): boolean {
  return before?.depth === node.depth - 1 && before.name === node.name;
}

/** A clickable wrapper around nothing but a link, or a set of radio buttons, adds nothing to them. */
function holdsOneKindOfControl(nodes: readonly SeenNode[], index: number): boolean {
  const content = nodes.slice(index + 1);
  return content.every(({ control, role }) => control && role === content[0]?.role);
}

function letters(text: string): string {
  return text.replace(/[\s*:]+/g, "").toLowerCase();
}

function isPlain(node: SeenNode): boolean {
  return !node.control && /^(text|img|math)$/.test(node.role) && !node.states?.includes("hidden");
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Takes text that no one can see out of a name or value that was computed from the content. */
export function removeUnseen(node: SeenNode, unseen: readonly Unseen[]): void {
  const total = unseen.reduce((sum, { text }) => sum + text.trim().length, 0);
  const suspect = unseen.filter(({ away }) => !away || total > LONGEST_UNSEEN_LABEL);
  if (suspect.length === 0) return;
  const without = (whole: string) =>
    suspect.reduce((rest, { text }) => rest.replace(text.trim(), "").replace(squeeze(text), ""), whole);
  if (node.value) node.value = without(node.value).trim();
  if ((node.source as Element).hasAttribute("aria-label")) return;
  const name = squeeze(without(node.name));
  if (name || !node.control) node.name = name;
  else if (node.name.length > LONGEST_UNSEEN_LABEL) markHidden(node);
}

function markHidden(node: SeenNode): void {
  addState(node, "hidden");
  node.name = shortened(node.name, LONGEST_UNSEEN_LABEL);
}

export function joined(content: readonly SeenNode[], lineBreak: string): string {
  return content.map(({ name, join }, at) => (at === 0 ? name : (join ?? lineBreak) + name)).join("");
}

/** Drops the descendants of `nodes[index]`, the last open node, that its name or value already gives. */
function dropRepeats(nodes: SeenNode[], index: number): void {
  const node = nodes[index] as SeenNode;
  if (
    nodes.length === index + 2 &&
    nodes[index + 1]?.name === node.name &&
    nodes[index + 1]?.role === "text"
  ) {
    nodes.pop();
    return;
  }
  const said = letters(node.name + (node.value ?? ""));
  if (said === "") return;
  let position = 0;
  const repeats = (inner: SeenNode): boolean => {
    if (inner.control || !(isPlain(inner) || inner.role === "heading")) return false;
    const text = letters(inner.name);
    const found = said.indexOf(text, position);
    if (found >= 0) position = found + text.length;
    return found >= 0 || said.includes(text);
  };
  const content = nodes.splice(index + 1);
  content.forEach((inner, at) => {
    const isLeaf = (content[at + 1]?.depth ?? 0) <= inner.depth;
    if (inner.depth > node.depth + 1 || !isLeaf || !repeats(inner)) nodes.push(inner);
  });
}

/** Makes plain content the name of `nodes[index]`, the last open node, if it has none. */
function nameAfterContent(nodes: SeenNode[], index: number, lineBreak: string): void {
  const node = nodes[index] as SeenNode;
  if (node.name !== "") return;
  for (let at = index + 1; at < nodes.length; at++) if (!isPlain(nodes[at] as SeenNode)) return;
  const content = nodes.splice(index + 1);
  node.name = joined(content, lineBreak).trimEnd();
  if (content.some(({ notice }) => notice)) node.notice = true;
}

/** Drops text that is the name of the node beside or above it: labels, legends and captions. */
export function withoutEchoes(nodes: readonly SeenNode[]): SeenNode[] {
  const names = (other: SeenNode | undefined, text: SeenNode): boolean =>
    other !== undefined &&
    other.role !== "text" &&
    other.role !== "link" &&
    Math.abs(other.name.length - text.name.length) < 4 &&
    !other.states?.includes("hidden") &&
    other.name !== "" &&
    letters(other.name) === letters(text.name);
  return nodes.filter((node, at) => {
    if (node.role !== "text" || node.notice) return true;
    const [before, after] = [nodes[at - 1], nodes[at + 1]];
    const echoesBefore =
      names(before, node) &&
      (before?.depth === node.depth - 1 || (before?.control && before.depth === node.depth));
    return !echoesBefore && !(names(after, node) && after?.depth === node.depth && after.role !== "img");
  });
}
