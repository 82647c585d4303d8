// The checks that an element passes before it is acted on.

import { isDisabled, isReadOnly } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { flatClosest } from "../dom";
import { AgentError } from "../errors";
import { describe, mention } from "../identity";

export interface Problem {
  reason: string;
  occluder?: Element;
}

export type Check = [name: string, test: (element: Element) => Problem | false];

export const visible: Check = [
  "visible",
  (element) => !isRendered(element) && { reason: "it is not visible" },
];
export const enabled: Check = ["enabled", (element) => isDisabled(element) && { reason: "it is disabled" }];
export const editable: Check = [
  "editable",
  (element) => isReadOnly(element) && { reason: "it is read-only" },
];
export const stable: Check = ["stable", (element) => isMoving(element) && { reason: "it is still moving" }];

const MOVES =
  /^(transform|translate|rotate|scale|left|right|top|bottom|inset|margin|(max|min)?(width|height))/i;

/** Throws at the first check that fails. The host waits for a change and tries again. */
export function preflight(element: Element, checks: Check[]): void {
  const passed: object[] = [];
  for (const [check, test] of checks) {
    const problem = test(element);
    if (problem) {
      const { reason, occluder } = problem;
      const failed = { check, status: "failed", reason, occluder: occluder && mention(occluder) };
      throw new AgentError("ACTION_FAILED", `${describe(element)} is not actionable: ${reason}`, {
        suggestion: occluder
          ? "Dismiss what covers it, then try again."
          : "Take a snapshot to see its state.",
        details: { actionable: false, checks: [...passed, failed] },
      });
    }
    passed.push({ check, status: "passed" });
  }
}

/** Declared animations are known without waiting for a frame. The guard catches scripted ones. */
function isMoving(element: Element): boolean {
  const moving = new Set<Element | null>();
  for (const { effect, playState } of document.getAnimations()) {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) continue;
    const ends = effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY;
    const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVES.test(name)));
    if (ends && moves) moving.add(effect.target);
  }
  return moving.size > 0 && flatClosest(element, (candidate) => moving.has(candidate)) !== null;
}
