// One document's part of a snapshot: the walk, and what can only be worked out after it.

import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { withStyleIndex } from "../aria/styles";
import { flatContains } from "../dom";
import { idOf } from "../elements";
import { numberWalk, remember } from "../walked";
import { contextOfPage } from "./context";
import { cleaned } from "./lines";
import { Modal } from "./modal";
import { endOf, type SeenNode } from "./node";
import { boundsOf, boxOf, overlap, viewport } from "./sight";
import { withoutEchoes } from "./tidy";
import { tellTwinsApart } from "./twins";
import { Walk } from "./walk";

export interface PageRequest {
  reading: boolean;
  refs: boolean;
  bounds: boolean;
  /** Find out what is in view if there are more than about this many characters. */
  viewAbove: number | null;
  background: string | null;
  budgetMs: number;
}

export interface SeenPage {
  walk: number;
  nodes: SeenNode[];
  complete: boolean;
  omitted: boolean;
  scrolled: boolean;
  root: number | undefined;
  title: string;
  url: string;
}

/** What a line costs beyond its name, generously. */
const LINE_CHARS = 60;

/** Answers before it notes what the refs stand for, so that the host can go on meanwhile. The page cannot. */
export function seePage(
  root: Element | undefined,
  request: PageRequest,
  answer: (page: SeenPage) => void,
): void {
  const deadline = performance.now() + request.budgetMs;
  const top: Element | null = document.documentElement;
  const page: SeenPage = {
    walk: request.refs ? numberWalk() : 0,
    nodes: [],
    complete: true,
    omitted: false,
    scrolled: false,
    root: root && idOf(root),
    title: cleaned(document.title),
    url: location.href,
  };
  if (!top) {
    answer(page);
    return;
  }
  inOnePass(() =>
    withStyleIndex(() => {
      const { reading } = request;
      const modal = reading ? undefined : Modal.find();
      const omitBehind = !root && modal?.kind !== "claims";
      const walk = new Walk(contextOfPage(request.background ?? undefined, modal), {
        reading,
        omitBehind,
        deadline,
      });
      const isSection = root !== undefined && roleOf(root) === "heading";
      let nodes = walk.run(root && !isSection ? root : top);
      if (isSection) nodes = sectionUnder(root, nodes);
      if (!reading) {
        nodes = withoutEchoes(nodes);
        tellTwinsApart(nodes);
      }
      page.scrolled = scrollY > 0 || nodes.some(({ states }) => states?.at(-1)?.startsWith("scrolled="));
      const referable = finish(nodes, request);
      answer({ ...page, nodes, complete: walk.complete, omitted: walk.omitted });
      if (request.refs) remember(referable);
    }, request.budgetMs),
  );
}

/** A heading stands for all that follows it, up to the next heading of its level or the end of its container. */
function sectionUnder(heading: Element, nodes: SeenNode[]): SeenNode[] {
  const start = nodes.findIndex(({ source }) => source === heading);
  const first = nodes[start];
  if (!first) return [];
  const levelOf = ({ states }: SeenNode) =>
    Number(states?.find((state) => state.startsWith("level="))?.slice(6));
  const section = heading.closest("section, article, main, aside, nav, dialog") ?? document.documentElement;
  const belongs = (node: SeenNode): boolean =>
    node.depth >= first.depth &&
    !(levelOf(node) <= levelOf(first)) &&
    flatContains(section, node.source instanceof Text ? node.source.parentElement : (node.source ?? null));
  let end = endOf(nodes, start);
  while (end < nodes.length && belongs(nodes[end] as SeenNode)) end++;
  return nodes.slice(start, end).map((node) => ({ ...node, depth: node.depth - first.depth }));
}

/** Readies the nodes for sending, and returns the elements that got ids. */
function finish(nodes: readonly SeenNode[], { refs, bounds, viewAbove }: PageRequest): Element[] {
  const referable: Element[] = [];
  const size = nodes.reduce(
    (sum, { name, value, frame }) =>
      sum + (frame ? Infinity : name.length + (value?.length ?? 0) + LINE_CHARS),
    0,
  );
  const view = viewAbove !== null && (size > viewAbove || window !== window.top) ? viewport() : undefined;
  // What is scrolled out of its scroller is out of view, wherever that puts it in the viewport.
  const scrollers: { depth: number; view: ReturnType<typeof viewport> }[] = [];
  for (const node of nodes) {
    const source = node.source as Element | Text;
    if (node.referable && refs) {
      node.id = idOf(source as Element);
      referable.push(source as Element);
    }
    node.source = node.referable = undefined;
    if (!view && !bounds) continue;
    const box = boxOf(source);
    if (bounds) node.bounds = boundsOf(box);
    if (!view) continue;
    while ((scrollers.at(-1)?.depth ?? -1) >= node.depth) scrollers.pop();
    const shown = overlap(box, scrollers.at(-1)?.view ?? view);
    if (shown.right > shown.left && shown.bottom > shown.top) node.in_view = true;
    if (node.states?.includes("scrollable")) scrollers.push({ depth: node.depth, view: shown });
  }
  return referable;
}
