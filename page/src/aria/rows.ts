// The rows of a grid that draws them in parts, or out of order. `aria-rowindex` says which is which.

import { perPass } from "./pass";
import { isRendered } from "./visibility";

const GRIDS = "[role=grid], [role=treegrid], [role=table], table";

function rowIndexOf(node: Node): number {
  return (node instanceof Element && Number(node.getAttribute("aria-rowindex"))) || 0;
}

const rowsByIndex = perPass((grid: Element) => {
  const rows = [...grid.querySelectorAll("[role=row][aria-rowindex]")];
  return Map.groupBy(
    rows.filter(
      (row) => row.closest(GRIDS) === grid && isRendered(row) && !row.closest("[aria-hidden=true]"),
    ),
    rowIndexOf,
  );
});

/** Pinned columns put a part of each row in a box of their own. Anything else is its only part. */
export function partsOfRow(row: Element): Element[] {
  const grid = rowIndexOf(row) > 0 && row.closest(GRIDS);
  const alike = (grid && rowsByIndex(grid).get(rowIndexOf(row))) || [];
  if (alike.length < 2 || !alike.includes(row)) return [row];
  // Some grids count their header's rows and their body's apart.
  const { top, height } = row.getBoundingClientRect();
  return alike.filter((part) => Math.abs(part.getBoundingClientRect().top - top) <= height / 2);
}

/** As they are, unless each element has an index. */
export function inRowOrder(children: Node[]): Node[] {
  const isIndexed = children.every((child) => !(child instanceof Element) || rowIndexOf(child) > 0);
  return isIndexed ? children.toSorted((a, b) => rowIndexOf(a) - rowIndexOf(b)) : children;
}
