// Stands in for the host in core's rehearsal: it asks the agent for one snapshot of the parsed page.

import type { PageRequest } from "./see/page";

const args: PageRequest = {
  reading: false,
  refs: true,
  bounds: false,
  viewAbove: 0,
  background: "rgb(255, 255, 255)",
  budgetMs: 1000,
};
const request = new Promise((_, reject) => {
  const text = `1 ${JSON.stringify({ method: "walk", args })}`;
  addEventListener("DOMContentLoaded", () => reject(new Error(text)));
});
const replies = [request];
const postMessage = () => replies.pop() ?? new Promise(() => {});

Object.assign(globalThis, { webkit: { messageHandlers: { agentDock: { postMessage } } } });
