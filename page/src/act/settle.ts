// Waits for the work that an action has set off in this document.

import { order, pendingWork } from "../debug/probe-line";
import { nextTask, pause } from "../lifecycle";
import { listen } from "../listeners";
import { knownShadowRoots } from "../shadows";
import { countedFrame, forgetScroll, mayBeScrolling } from "./incidental-scroll";

export const MOVES =
  /^(transform|translate|rotate|scale|left|right|top|bottom|inset|margin|(max|min)?(width|height))/i;
const SHOWS = new RegExp(`${MOVES.source}|^(opacity|visibility|display|clip|gridTemplate)`, "i");
/** Work that is due this soon is part of the page's first response. */
const BRIEF_MS = 60;
const FRAME_MS = 17;
const THICKEST_BAR_PX = 10;
const FRUITLESS_MS = 150;
/** A page that goes on changing with no work of the action in hand is showing a clock. */
const MAX_BLIND_TURNS = 8;
const MAX_OBSERVED_FRAMES = 3;

let trackedSince = 0;
let awaitedPosts = 0;
let watchesLayout = false;
/** Older libraries wait for the next task by posting to their own window. */
let ownMessages = 0;

listen("message", ({ source }) => {
  if (source === window) ownMessages++;
});

/** What the page starts from now on is put down to the action. */
export function trackWork(): void {
  [trackedSince, awaitedPosts] = [performance.now(), 0];
  forgetScroll();
  order({ type: "act" });
}

function animationsAround(element: Element): Animation[] {
  const all = document.getAnimations();
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    all.push(...root.getAnimations());
  }
  return all;
}

function trees(): (Document | ShadowRoot)[] {
  return [document, ...knownShadowRoots()];
}

/** The running animations of these properties that end within `limitMs`: in the trees around `element`, or in all. */
export function animationsOf(properties: RegExp, limitMs: number, element?: Element): Animation[] {
  const all = element ? animationsAround(element) : trees().flatMap((tree) => tree.getAnimations());
  return all.filter(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const { endTime, localTime } = effect.getComputedTiming();
    if (Number(endTime) - Number(localTime) > limitMs) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => properties.test(name)));
  });
}

/** Waits for the page's first response: work that is due soon, but no animation. True if nothing else is under way. */
export async function briefly(limitMs = BRIEF_MS): Promise<boolean> {
  const isDrained = await drain(limitMs, () => false);
  return isDrained && !mayBeScrolling() && !watchesLayout && !hasNewAnimation(Infinity);
}

/** False if the page is still at work after `limitMs`. */
export function quiet({ limitMs }: { limitMs: number }): Promise<boolean> {
  let [drawnChanges, observedFrames] = [-1, 0];
  return drain(Math.max(limitMs, BRIEF_MS), (leftMs, changes) => {
    const isUnobserved = watchesLayout && changes !== drawnChanges && observedFrames++ < MAX_OBSERVED_FRAMES;
    drawnChanges = changes;
    return mayBeScrolling() || isUnobserved || hasNewAnimation(leftMs);
  });
}

function hasNewAnimation(limitMs: number): boolean {
  const isNew = ({ startTime }: Animation) =>
    startTime === null || Number(startTime) >= trackedSince - FRAME_MS;
  return animationsOf(SHOWS, limitMs).some((it) => isNew(it) && !isCountdown(it));
}

/** A toast's bar runs for as long as the toast shows. */
function isCountdown({ effect }: Animation): boolean {
  const bar = (effect as KeyframeEffect).target;
  return bar !== null && !bar.hasChildNodes() && bar.getBoundingClientRect().height <= THICKEST_BAR_PX;
}

/** Returns once a task has passed with nothing changed, and nothing is due in the time that is left. */
async function drain(
  limitMs: number,
  needsFrame: (leftMs: number, changes: number) => boolean,
): Promise<boolean> {
  const end = performance.now() + limitMs;
  let [changes, blindTurns, lastNews] = [0, 0, performance.now()];
  const observer = new MutationObserver(() => changes++);
  for (const tree of trees())
    observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
  try {
    for (let turn = nextTask; ; ) {
      const [before, messagesBefore] = [changes, ownMessages];
      await turn();
      const now = performance.now();
      const { dueInMs = Infinity, posts = 0, ...work } = pendingWork();
      watchesLayout = work.watchesLayout === true;
      if (changes !== before || (dueInMs > FRAME_MS && dueInMs < Infinity)) lastNews = now;
      // A loop that draws on a canvas changes nothing that we could wait for.
      const isDue = now + dueInMs < end && now - lastNews < FRUITLESS_MS;
      if (posts > awaitedPosts) turn = () => nextMessage(posts);
      else if (isDue) turn = () => pause(Math.min(Math.max(dueInMs, 0), FRAME_MS));
      else if ((changes !== before || ownMessages !== messagesBefore) && blindTurns++ < MAX_BLIND_TURNS)
        turn = nextTask;
      else if (needsFrame(end - now, changes)) turn = countedFrame;
      else return !work.goesOn && (dueInMs === Infinity || now - lastNews >= FRUITLESS_MS);
      if (now >= end) return false;
    }
  } finally {
    observer.disconnect();
  }
}

/** By then the messages that the page has posted to itself have come. */
function nextMessage(posts: number): Promise<void> {
  awaitedPosts = posts;
  const { port1, port2 } = new MessageChannel();
  return new Promise<void>((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  }).then(nextTask);
}
