// A key or a link may scroll the page, which hears of that only in the frames that follow.

import { matches } from "../aria/native";
import { nextFrame } from "../lifecycle";
import { listen } from "../listeners";

/** A smooth scroll may not move in its first frame. */
const FRAMES_TO_A_SCROLL = 2;
const TALLEST_TICKER_PX = 150;
const SCROLLING_KEY = /^(Page|Arrow|Home|End| )/;

/** How many still frames must pass before the page has heard all of a scroll that our input may have begun. */
let framesOwed = 0;
let hasScrolled = false;

listen("keydown", (event) => {
  const isTyped = matches(event.composedPath()[0] as Element, ":read-write");
  if (SCROLLING_KEY.test(event.key) && !isTyped) framesOwed = FRAMES_TO_A_SCROLL;
});
listen("click", (event) => {
  if (event.composedPath().some((it) => it instanceof HTMLAnchorElement && it.hash))
    framesOwed = FRAMES_TO_A_SCROLL;
});
listen("scroll", ({ target }) => {
  hasScrolled ||= !(target instanceof Element) || target.clientHeight > TALLEST_TICKER_PX;
});

export function forgetScroll(): void {
  framesOwed = 0;
}

export function mayBeScrolling(): boolean {
  return framesOwed > 0;
}

/** `nextFrame`, which counts towards the scroll's end. */
export async function countedFrame(): Promise<void> {
  hasScrolled = false;
  await nextFrame();
  if (framesOwed > 0 && !hasScrolled) framesOwed--;
}
