// Frees what the engine would keep of past input for as long as the page lasts.

import { listen } from "../listeners";

/** The host's `SWEEP_URL`. */
const SWEEP_URL = "about:blank#agent-dock-sweep";
const MOST_UNDO_STEPS = 1000;

let isSweepDue = false;
let undoSteps = 0;

/** It takes a real press, so this waits for the next. */
export function sweepGestures(): void {
  isSweepDue = true;
}

for (const type of ["pointerdown", "keydown"] as const) {
  listen(type, () => {
    if (isSweepDue) open(SWEEP_URL);
    isSweepDue = false;
  });
}

listen("input", (event) => {
  if (event instanceof InputEvent) undoSteps++;
});

/** Call before an edit, which can then still be undone. The engine forgets its history only when a frame goes. */
export function limitUndoHistory(): void {
  if (undoSteps < MOST_UNDO_STEPS) return;
  undoSteps = 0;
  const holder = document.createElement("div");
  holder.attachShadow({ mode: "closed" }).append(document.createElement("iframe"));
  document.documentElement.append(holder);
  holder.remove();
}
