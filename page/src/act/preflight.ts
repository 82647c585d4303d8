// The checks that an element passes before it is acted on.

import { inOnePass } from "../aria/pass";
import { roleOf } from "../aria/role";
import { isDisabled, isReadOnly } from "../aria/state";
import { isRendered } from "../aria/visibility";
import { allElements, flatClosest } from "../dom";
import { AgentError } from "../errors";
import { describe, mention } from "../identity";
import { animationsOf, MOVES } from "./settle";

export interface Problem {
  reason: string;
  occluder?: Element | undefined;
}

export type Check = [name: string, test: (element: Element) => Problem | false];

/** A longer animation is scenery, which a person would not wait for. */
const LONGEST_ENTRANCE_MS = 4000;
const MAX_COVER_BUTTONS = 5;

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

/** Throws at the first check that fails. The host waits for a change and tries again. */
export function preflight(element: Element, checks: Check[]): void {
  const passed: object[] = [];
  for (const [check, test] of checks) {
    const problem = test(element);
    if (problem) {
      const { reason, occluder } = problem;
      const failed = { check, status: "failed", reason, occluder: occluder && mentionCover(occluder) };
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

/** With the buttons that may dismiss it. */
function mentionCover(cover: Element): object {
  return inOnePass(() => {
    const buttons = allElements(cover).filter((inner) => roleOf(inner) === "button" && isRendered(inner));
    return { ...mention(cover), buttons: buttons.slice(0, MAX_COVER_BUTTONS).map(mention) };
  });
}

/** Declared animations are known without waiting for a frame. The guard catches scripted ones. */
function isMoving(element: Element): boolean {
  const running = animationsOf(MOVES, LONGEST_ENTRANCE_MS, element);
  const moving = new Set(running.map(({ effect }) => (effect as KeyframeEffect).target));
  return moving.size > 0 && flatClosest(element, (candidate) => moving.has(candidate)) !== null;
}
