// Reports the document's milestones, and lets the host wait for it to change.

import { notify } from "./channel";
import { listen } from "./listeners";

const MAX_ERROR_LENGTH = 300;
const MAX_ERRORS_A_SECOND = 20;
let errorSecond = 0;
let errorsThisSecond = 0;

function reportError(message: string): void {
  const second = Math.floor(performance.now() / 1000);
  errorsThisSecond = second === errorSecond ? errorsThisSecond + 1 : 1;
  errorSecond = second;
  if (errorsThisSecond > MAX_ERRORS_A_SECOND) return;
  notify({ kind: "page_error", message: message.slice(0, MAX_ERROR_LENGTH) });
}

// A task later, the page's own handlers have run too.
listen("DOMContentLoaded", () => setTimeout(() => notify({ kind: "parsed" })));
listen("pagehide", () => notify({ kind: "gone" }));
listen("error", (event) => event instanceof ErrorEvent && reportError(event.message));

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
