// Waits for the work that an action has set off in this document.

import { nextFrame, nextTask } from "../lifecycle";

export const MOVES =
  /^(transform|translate|rotate|scale|left|right|top|bottom|inset|margin|(max|min)?(width|height))/i;
const SHOWS = new RegExp(`${MOVES.source}|^(opacity|visibility|display|clip|gridTemplate)`, "i");
/** Work that is due this soon is part of the page's first response. */
const BRIEF_MS = 60;

let trackedSince = 0;

/** What the page starts from now on is put down to the action. */
export function trackWork(): void {
  trackedSince = performance.now();
}

/** The running animations of these properties that end within `limitMs`, in the trees around `element`. */
export function animationsOf(properties: RegExp, limitMs: number, element?: Element): Animation[] {
  const all = document.getAnimations();
  for (let root = element?.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    all.push(...root.getAnimations());
  }
  return all.filter(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const { endTime, localTime } = effect.getComputedTiming();
    if (Number(endTime) - Number(localTime) > limitMs) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => properties.test(name)));
  });
}

export async function briefly(): Promise<void> {
  await nextTask();
}

/** Returns once a task has passed with nothing changed and nothing due within `limitMs`. */
export async function quiet({ limitMs }: { limitMs: number }): Promise<void> {
  const end = performance.now() + Math.max(limitMs, BRIEF_MS);
  let hasChanged = false;
  const observer = new MutationObserver(() => {
    hasChanged = true;
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  do {
    hasChanged = false;
    await nextTask();
    const isNew = ({ startTime }: Animation) => startTime === null || Number(startTime) >= trackedSince - 20;
    if (animationsOf(SHOWS, end - performance.now()).some(isNew)) {
      await nextFrame();
      hasChanged = true;
    }
  } while (hasChanged && performance.now() < end);
  observer.disconnect();
}
