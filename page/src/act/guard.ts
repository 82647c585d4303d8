// Watches engine input arrive: stops it if it is about to land elsewhere, and says when it has all come.

import { flatContains } from "../dom";
import { nextTask } from "../lifecycle";
import { listen } from "../listeners";
import { postState, type Receipt } from "./receipt";

const GUARDED = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "keydown",
  "keypress",
  "keyup",
] as const;
/** Input that takes longer than this in an idle page went to another frame, or nowhere. */
const ARRIVAL_LIMIT_MS = 2000;

interface Expectation {
  element: Element;
  /** The event that ends a press, and how many are to come. */
  release: "pointerup" | "keyup";
  releases: number;
  landed?: boolean;
  arrived: PromiseWithResolvers<void>;
}

let expected: Expectation | undefined;

for (const type of GUARDED) listen(type, guard);

/** Arms the guard for input that the host is about to send. */
export function expectInput(element: Element, release: Expectation["release"], releases: number): void {
  expected = { element, release, releases, arrived: Promise.withResolvers() };
}

function guard(event: Event): void {
  if (!expected) return;
  // Only the first event is judged: what the page does in response may rightly move the rest.
  expected.landed ??= flatContains(expected.element, event.composedPath()[0] as Element);
  if (!expected.landed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  if (event.type === expected.release && --expected.releases === 0) expected.arrived.resolve();
}

export async function receipt(): Promise<Receipt> {
  const input = expected;
  if (!input) throw new Error("no input is expected");
  const timer = setTimeout(input.arrived.resolve, ARRIVAL_LIMIT_MS);
  await input.arrived.promise;
  clearTimeout(timer);
  // The first task only ends the dispatch that woke us; its later handlers may schedule more.
  await nextTask();
  await nextTask();
  expected = undefined;
  if (input.landed === false) return { outcome: "stopped" };
  const note = input.landed ? undefined : "the element did not see the input";
  return {
    outcome: "succeeded",
    verified: input.landed === true,
    note,
    post_state: postState(input.element),
  };
}
