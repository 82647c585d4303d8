// Reports the document's milestones, and lets the host wait for it to change.

import { notify } from "./channel";
import { listen } from "./listeners";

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
      clearTimeout(timer);
      resolve();
    };
    const observer = new MutationObserver(finish);
    const timer = setTimeout(finish, limitMs);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["transitionend", "animationend"]) {
      addEventListener(type, finish, { capture: true, signal: ending.signal });
    }
  });
}

/** By the next task the page has handled an event, and a navigation that it scheduled has been requested. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

export const lifecycleMethods = { changed, nextTask, title: () => document.title };
