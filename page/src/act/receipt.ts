// The agent's account of one dispatch: core's `Receipt`.

import { nameOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { statesOf, valueOf } from "../aria/state";

export interface Receipt {
  outcome: "succeeded" | "skipped" | "stopped";
  verified?: boolean;
  note?: string;
  post_state?: object;
}

export function postState(element: Element): object | undefined {
  if (!element.isConnected) return undefined;
  return { role: roleOf(element), name: nameOf(element), value: valueOf(element), states: statesOf(element) };
}
