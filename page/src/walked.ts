// What each recent walk showed of the elements that got refs. The host keeps only an id and the walk's number.

import { AgentError } from "./errors";
import { type Identity, identityOf } from "./identity";

/** Core's `Sighting`. */
export interface Sighting {
  id: number;
  walk: number;
}

/** How an element stood from one walk to another. */
interface Spell {
  identity: Identity;
  first: number;
  last: number;
}

/** As many as the host keeps snapshots. */
const KEPT_WALKS = 128;
const WALKS_TO_A_SWEEP = 32;

/** By id, the newest last. An element that has gone keeps its spells, by which its twin is found. */
const spells = new Map<number, Spell[]>();
let latestWalk = 0;

export function numberWalk(): number {
  return ++latestWalk;
}

/** Call in the pass of the latest walk. */
export function remember(elements: readonly Element[]): void {
  for (const element of elements) {
    const identity = identityOf(element);
    const known = spells.get(identity.id);
    const latest = known?.[known.length - 1];
    if (latest && isSame(latest.identity, identity)) latest.last = latestWalk;
    else if (known) known.push({ identity, first: latestWalk, last: latestWalk });
    else spells.set(identity.id, [{ identity, first: latestWalk, last: latestWalk }]);
  }
  if (latestWalk % WALKS_TO_A_SWEEP === 0) forgetOld();
}

function isSame(one: Identity, other: Identity): boolean {
  return one.role === other.role && one.name === other.name && one.row === other.row;
}

function forgetOld(): void {
  for (const [id, known] of spells) {
    while (known[0] && known[0].last <= latestWalk - KEPT_WALKS) known.shift();
    if (known.length === 0) spells.delete(id);
  }
}

export function recall({ id, walk }: Sighting): Identity {
  const spell = spells.get(id)?.find(({ first, last }) => first <= walk && walk <= last);
  if (spell) return spell.identity;
  throw new AgentError("STALE_REF", "the page no longer knows what the ref was shown as", {
    suggestion: "Take a new snapshot.",
  });
}
