// The timers, frame callbacks and messages that an action has set off, told from those of a page's clocks and polls.

import { apply, getter, hook, min, now, Promise, unbind } from "./builtins";
import { send } from "./port";
import type { Work } from "./protocol";

/** A longer timer ends something, such as a toast, more often than it completes it. */
const LONGEST_DELAY_MS = 999;
/** Up to here a timer that repeats is an animation, and beyond it a clock. */
const LONGEST_STEP_MS = 50;
const MOST_FIRINGS = 3;
const FRAME_MS = 16;
/** How many `await`s after a callback still belong to it. */
const AWAITS = 8;

const then = unbind(Promise.prototype.then);
const eventOf = getter(window, "event");
const resolved = Promise.resolve();

/** Counts the actions. The document's load is the first. */
let action = 1;
/** By a timer's id, or the negative of a frame's. One that typing has set lasts: a debounce keeps it for the next key. */
const jobs: Record<number, { due: number; lasts: boolean }> = { __proto__: null } as never;
/** How often the action's timers of each delay have fired. */
let firings: Record<number, number> = { __proto__: null } as never;
/** The delays of the other timeouts that have. Such a clock may reach its next by way of a request. */
let ticking: Record<number, true> = { __proto__: null } as never;
let posts = 0;
let watchesLayout = false;
/** The timer with which the action's own work goes on, now that it is taken for a clock. */
let unfollowed: number | undefined;
/** The callbacks that are running, and the action that the latest belongs to. The next may begin amid its `await`s. */
let runs = 0;
let runningFor = 0;

/** Whether the code that is running was scheduled before the action, or by code that was. */
export function isBackground(): boolean {
  return runs > 0 && runningFor !== action;
}

export function beginAction(): void {
  action++;
  for (const id in jobs) if (!jobs[id]?.lasts) delete jobs[id];
  [firings, ticking] = [{ __proto__: null } as never, { __proto__: null } as never];
  posts = 0;
  unfollowed = undefined;
}

export function pendingWork(nextAnswer: number): Work {
  let due = nextAnswer;
  for (const id in jobs) due = min(due, jobs[id]?.due ?? due);
  return {
    dueInMs: due === Infinity ? undefined : due - now(),
    posts,
    watchesLayout,
    goesOn: unfollowed !== undefined && action > 1,
  };
}

function endRun(awaits: number): void {
  if (awaits === 0) runs--;
  else then(resolved, () => endRun(awaits - 1));
}

/** An object's `valueOf` is the page's, and must run only once. */
function delayOf(given: unknown): number {
  return (typeof given === "number" || typeof given === "string") && +given > 0 ? +given : 0;
}

function isTyping(event: Event | undefined): boolean {
  return event?.type === "input" || event?.type === "keydown" || event?.type === "keyup";
}

function follow(name: "setTimeout" | "setInterval" | "requestAnimationFrame"): void {
  const isFrame = name === "requestAnimationFrame";
  hook(window, name, (native, _, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return native();
    const delay = isFrame ? FRAME_MS : delayOf(args[1]);
    const hasRepeated = () => delay > LONGEST_STEP_MS && (firings[delay] ?? 0) >= MOST_FIRINGS;
    const isChained = runs > 0 && runningFor === action;
    const isClock = hasRepeated() || (delay > LONGEST_STEP_MS && ticking[delay] && !isChained);
    // A search box starts the same timer at every key.
    const event = eventOf(window);
    const isOurs = !isBackground() && (!isClock || event instanceof UIEvent);
    args[0] = function (this: unknown, ...given: unknown[]) {
      const job = jobs[key];
      if (job) firings[delay] = (firings[delay] ?? 0) + 1;
      else if (name !== "setInterval") ticking[delay] = true;
      delete jobs[key];
      if (job && name === "setInterval") {
        if (hasRepeated()) unfollowed = key;
        else jobs[key] = { due: now() + delay, lasts: false };
      }
      runs++;
      runningFor = job ? action : 0;
      endRun(AWAITS + 1);
      // A tail call, which keeps this function out of the page's stacks.
      return apply(callback, this, given);
    };
    const id = native() as number;
    const key = isFrame ? -id : id;
    if (isOurs && delay <= LONGEST_DELAY_MS)
      jobs[key] = { due: now() + delay, lasts: delay > LONGEST_STEP_MS && isTyping(event) };
    else if (!isOurs && isChained) unfollowed = key;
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
      if (args[0] === unfollowed && sign > 0) unfollowed = undefined;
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
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    hook(prototype, "observe", (native) => {
      watchesLayout = true;
      return native();
    });
  }
}
