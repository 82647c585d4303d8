// Reports the document's milestones, and lets the host wait for it to change.

import { notify } from "./channel";
import { isDeaf, listen } from "./listeners";

// A task later, the page's own handlers have run too.
listen("DOMContentLoaded", () => setTimeout(() => notify({ kind: "parsed" })));
listen("pagehide", () => notify({ kind: "gone" }));

/** Resolves when the DOM changes or an animation ends, or after `limitMs`. */
export function changed({ limitMs }: { limitMs: number }): Promise<void> {
  return new Promise((resolve) => {
    const ending = new AbortController();
    const finish = () => {
      observer.disconnect();
      ending.abort();
      resolve();
    };
    const observer = new MutationObserver(finish);
    pause(limitMs).then(finish);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["transitionend", "animationend"]) {
      addEventListener(type, finish, { capture: true, signal: ending.signal });
    }
  });
}

/** By the next task the page has handled an event, and a navigation that it scheduled has been requested. */
export function nextTask(): Promise<void> {
  return pause(0);
}

/** Where timers never fire, animations still end. */
export function pause(ms: number): Promise<void> {
  if (!isDeaf) return new Promise((resolve) => setTimeout(resolve, ms));
  const clock = new Animation(new KeyframeEffect(null, null, ms + 1));
  clock.play();
  return clock.finished.then(() => {});
}

/** After the page has had its scroll events and frame callbacks. A frame out of view may get none. */
export async function nextFrame(): Promise<void> {
  await Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), pause(100)]);
  await nextTask();
}

export const lifecycleMethods = { changed, nextTask, ping: () => {}, title: () => document.title };
