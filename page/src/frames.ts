// Matches frame elements to the agents inside them. Each agent tells its parent who it is, whatever their origins.

import { frameId, notify } from "./channel";
import { allElements } from "./dom";
import { AgentError } from "./errors";
import { listen } from "./listeners";

const GREETING = "agent-dock frame ";
const idsByWindow = new WeakMap<object, string>();

listen("message", (event) => {
  if (event.source === null || event.source === window) return;
  const { data } = event;
  if (typeof data !== "string" || !data.startsWith(GREETING)) return;
  event.stopImmediatePropagation();
  const frame = data.slice(GREETING.length);
  idsByWindow.set(event.source, frame);
  notify({ kind: "child", frame });
});

export function greetParent(): void {
  if (parent !== window) parent.postMessage(GREETING + frameId, "*");
}

/** The id by which the host calls the agent in a frame element, once that agent has started. */
export function frameIdOf(element: Element): string | undefined {
  const inner = (element as HTMLIFrameElement).contentWindow;
  return inner ? idsByWindow.get(inner) : undefined;
}

/** The element of the child frame with this id. */
export function frameElementOf(frame: string): HTMLElement {
  const element = allElements().find((candidate) => frameIdOf(candidate) === frame);
  if (!(element instanceof HTMLElement)) throw new AgentError("STALE_REF", "the frame has gone");
  return element;
}
