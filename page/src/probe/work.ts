// The timers, frame callbacks and messages that an action has set off, told from those of a page's clocks and polls.

import { apply, getter, hook, now, Promise, unbind } from "./builtins";
import { send } from "./port";

/** A longer timer ends something, such as a toast, more often than it completes it. */
const LONGEST_DELAY_MS = 999;
/** Up to here a timer that repeats is an animation, and beyond it a clock. */
const LONGEST_STEP_MS = 50;
const FRAME_MS = 16;
/** How many `await`s after a callback still belong to it. */
const AWAITS = 8;

const { min } = Math;
const then = unbind(Promise.prototype.then);
const eventOf = getter(window, "event");
const resolved = Promise.resolve();

/** Counts the actions. The document's load is the first. */
let action = 1;
/** When each job of this action is due. Timers go by their id, and frames by its negative. */
let jobs: Record<number, number> = { __proto__: null } as never;
/** How often a timer of each delay has fired since the action began. */
let firings: Record<number, number> = { __proto__: null } as never;
let posts = 0;
/** The callbacks that are running, and the action that the latest belongs to. The next may begin amid its `await`s. */
let runs = 0;
let runningFor = 0;

/** Whether the code that is running was scheduled before the action, or by code that was. */
export function isBackground(): boolean {
  return runs > 0 && runningFor !== action;
}

export function beginAction(): void {
  action++;
  [jobs, firings, posts] = [{ __proto__: null } as never, { __proto__: null } as never, 0];
}

export function reportWork(): void {
  let due = Infinity;
  for (const id in jobs) due = min(due, jobs[id] as number);
  send({ type: "work", dueInMs: due === Infinity ? undefined : due - now(), posts });
}

function endRun(awaits: number): void {
  if (awaits === 0) runs--;
  else then(resolved, () => endRun(awaits - 1));
}

/** An object's `valueOf` is the page's, and must run only once. */
function delayOf(given: unknown): number {
  return (typeof given === "number" || typeof given === "string") && +given > 0 ? +given : 0;
}

function follow(name: "setTimeout" | "setInterval" | "requestAnimationFrame"): void {
  const isFrame = name === "requestAnimationFrame";
  hook(window, name, (native, _, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return native();
    const delay = isFrame ? FRAME_MS : delayOf(args[1]);
    const isClock = () => delay > LONGEST_STEP_MS && (firings[delay] ?? 0) >= 3;
    // A search box starts the same timer at every key.
    const cause = isBackground() || (isClock() && !(eventOf(window) instanceof UIEvent)) ? 0 : action;
    args[0] = function (this: unknown, ...given: unknown[]) {
      const isOurs = cause === action && key in jobs;
      firings[delay] = (firings[delay] ?? 0) + (isOurs ? 1 : 3);
      if (isOurs && name === "setInterval" && !isClock()) jobs[key] = now() + delay;
      else delete jobs[key];
      runs++;
      runningFor = isOurs ? action : 0;
      endRun(AWAITS + 1);
      // A tail call, which keeps this function out of the page's stacks.
      return apply(callback, this, given);
    };
    const id = native() as number;
    const key = isFrame ? -id : id;
    if (cause === action && delay <= LONGEST_DELAY_MS) jobs[key] = now() + delay;
    return id;
  });
}

export function hookWork(): void {
  follow("setTimeout");
  follow("setInterval");
  follow("requestAnimationFrame");
  const forget = (name: "clearTimeout" | "clearInterval" | "cancelAnimationFrame", sign: number) =>
    hook(window, name, (native, _, args) => {
      if (typeof args[0] === "number") delete jobs[sign * args[0]];
      return native();
    });
  forget("clearTimeout", 1);
  forget("clearInterval", 1);
  forget("cancelAnimationFrame", -1);
  for (const name of ["back", "forward", "go"] as const) {
    hook(History.prototype, name, (native) => {
      const result = native();
      send({ type: "traversing" });
      return result;
    });
  }
  // React schedules its rendering so.
  hook(MessagePort.prototype, "postMessage", (native) => {
    if (!isBackground()) posts++;
    return native();
  });
}
