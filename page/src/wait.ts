// What the host's `wait` looks at. Every look also arranges to report the document's next change.

import { obstacleTo } from "./act/pointer";
import { canonical } from "./act/text-verdict";
import { inOnePass } from "./aria/pass";
import { isDisabled, valueOf } from "./aria/state";
import { isRendered } from "./aria/visibility";
import { notify } from "./channel";
import { allElements } from "./dom";
import { elementOf, idOf } from "./elements";
import { describe, type Identity, identityOf } from "./identity";
import { changed } from "./lifecycle";
import { isRef, type Query, resolve } from "./locate";
import { find, inspect } from "./see/inspect";

/** Core's `Predicate`. */
type Predicate = "exists" | "visible" | "hidden" | "gone" | "enabled" | "actionable" | "value";

interface Found {
  count: number;
  first: Identity | undefined;
  text?: string | undefined;
}

const WATCH_LIMIT_MS = 1000;
const LONGEST_MESSAGE = 500;
const LIVE_REGIONS =
  "[aria-live]:not([aria-live=off]), [role~=alert], [role~=status], [role~=log], [role~=alertdialog], output";
let isWatching = false;

function watch(): void {
  if (isWatching) return;
  isWatching = true;
  changed({ limitMs: WATCH_LIMIT_MS }).then(() => {
    isWatching = false;
    notify({ kind: "changed" });
  });
}

function looking<A, T>(look: (args: A) => T): (args: A) => T {
  return (args) => {
    watch();
    return inOnePass(() => look(args));
  };
}

function isSeen(element: Element): boolean {
  return isRendered(element) && !inspect(element).states.includes("hidden");
}

function standing({
  target,
  predicate,
  value,
}: {
  target: Query;
  predicate: Predicate;
  value: string | null;
}) {
  // A ref follows its element while that changes, which is often what is being waited for.
  const element = (isRef(target) && elementOf(target.id)) || resolve(target);
  const held = valueOf(element);
  const problems: Record<Predicate, () => string | false | undefined> = {
    exists: () => false,
    gone: () => "it is still there",
    visible: () => !isSeen(element) && "it is not visible",
    hidden: () => isSeen(element) && "it is still visible",
    enabled: () => isDisabled(element) && "it is disabled",
    actionable: () => obstacleTo(element),
    value: () =>
      canonical(element, held ?? "") !== canonical(element, value ?? "") &&
      `its value is ${JSON.stringify(held ?? "")}`,
  };
  const problem = problems[predicate]();
  return {
    identity: identityOf(element),
    value: held,
    problem: problem ? `${describe(element)} was found, but ${problem}` : undefined,
  };
}

/** A closed list shows only its chosen option. */
function isOnShow(element: Element): boolean {
  return !(element instanceof HTMLOptionElement) || element.selected || element.getClientRects().length > 0;
}

function findText({ text }: { text: string }): Found {
  const { matches, count } = find({ role: null, name: null, text, css: null, limit: 1 }, isOnShow);
  return { count, first: matches[0]?.identity, text: matches[0]?.text || undefined };
}

function shownMatches(css: string): Element[] {
  return allElements().filter((element) => element.matches(css) && isSeen(element));
}

function findMenus(): Found {
  const menus = shownMatches("[role~=menu]");
  return { count: menus.length, first: menus[0] && identityOf(menus[0]) };
}

/** Also those that only a screen reader gets. A log has its news at the end. */
function liveMessages(): [region: number, text: string][] {
  const regions = allElements().filter((element) => element.matches(LIVE_REGIONS) && isRendered(element));
  return regions.flatMap((region) => {
    const { text } = inspect(region);
    return text ? [[idOf(region), text.slice(-LONGEST_MESSAGE)]] : [];
  });
}

export const waitMethods = {
  watch,
  standing: looking(standing),
  findText: looking(findText),
  findMenus: looking(findMenus),
  liveMessages: looking(liveMessages),
};
