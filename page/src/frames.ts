// Matches frame elements to the agents inside them. Each agent tells its parent who it is, whatever their origins.

import { frameId, notify, notifyGone } from "./channel";
import { allElements } from "./dom";
import { AgentError } from "./errors";
import { isDeaf, listen } from "./listeners";

const GREETING = "agent-dock frame ";
const WATCH_ME = "agent-dock deaf frame ";
const WATCH_MS = 100;
const idsByWindow = new WeakMap<object, string>();
/** The frames that hear no `pagehide`, whose end the top document reports. */
const watched = new Map<Window, string>();

listen("message", (event) => {
  if (event.source === null || event.source === window) return;
  const { data } = event;
  const opening = typeof data === "string" && [GREETING, WATCH_ME].find((it) => data.startsWith(it));
  if (!opening) return;
  event.stopImmediatePropagation();
  const [source, frame] = [event.source as Window, data.slice(opening.length)];
  if (watched.get(source) !== frame) reportGone(source);
  if (opening === WATCH_ME) return watch(source, frame);
  idsByWindow.set(source, frame);
  notify({ kind: "child", frame });
});

function watch(source: Window, frame: string): void {
  watched.set(source, frame);
  const timer = setInterval(() => {
    if (source.closed) reportGone(source);
    if (watched.get(source) !== frame) clearInterval(timer);
  }, WATCH_MS);
}

function reportGone(source: Window): void {
  const frame = watched.get(source);
  if (frame) notifyGone(frame);
  watched.delete(source);
}

export function greetParent(): void {
  if (parent === window) return;
  parent.postMessage(GREETING + frameId, "*");
  if (isDeaf) top?.postMessage(WATCH_ME + frameId, "*");
}

/** The id by which the host calls the agent in a frame element, once that agent has started. */
export function frameIdOf(element: Element): string | undefined {
  const inner = (element as HTMLIFrameElement).contentWindow;
  return inner ? idsByWindow.get(inner) : undefined;
}

/** The element of the child frame with this id. */
export function frameElementOf(frame: string): HTMLElement {
  const isIt = (candidate: Element) => frameIdOf(candidate) === frame;
  const element = [...document.getElementsByTagName("iframe")].find(isIt) ?? allElements().find(isIt);
  if (!(element instanceof HTMLElement))
    throw new AgentError("STALE_REF", "the frame has gone, or lies in a closed shadow root");
  return element;
}
