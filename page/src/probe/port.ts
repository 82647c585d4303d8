// The probe's end of the line to the page agent.

import { getter, listenTo, parse, setPrototypeOf, stringify, unbind } from "./builtins";
import {
  AGENT_READY,
  DESCRIBE,
  HANDLED,
  HANDSHAKE,
  type Order,
  type ProbeReport,
  TO_AGENT,
  TO_PROBE,
} from "./protocol";
import { Throttle } from "./throttle";

const { CustomEvent, FocusEvent } = globalThis;
const dispatch = unbind(EventTarget.prototype.dispatchEvent);
const detailOf = getter(CustomEvent.prototype, "detail");

// Not a node, whose events would hide an element in a shadow tree behind its host.
export const port = new EventTarget();
let described = "";

/** The engine runs the scripts of two worlds in either order. */
export function connect(obey: (order: Exclude<Order, { type: "described" }>) => void): void {
  listenTo(port, TO_PROBE, (event) => {
    const order: Order = parse(detailOf(event));
    if (order.type === "described") described = order.json;
    else obey(order);
  });
  const greet = () => dispatch(window, new FocusEvent(HANDSHAKE, { relatedTarget: port, cancelable: true }));
  const isUnheard = greet();
  if (isUnheard) listenTo(window, AGENT_READY, greet, { capture: true, once: true });
}

export function send(report: ProbeReport): void {
  setPrototypeOf(report, null);
  const init = { __proto__: null, detail: stringify(report) };
  dispatch(port, new CustomEvent(TO_AGENT, init));
}

/** The element's record as JSON, from the agent, which knows what is a secret. */
export function describe(element: Element): string {
  described = "null";
  const init = { __proto__: null, relatedTarget: element };
  dispatch(port, new FocusEvent(DESCRIBE, init));
  return described;
}

export function sendHandled(element: Element, isHandled: boolean): void {
  const init = { __proto__: null, relatedTarget: element, detail: isHandled ? 1 : 0 };
  dispatch(port, new FocusEvent(HANDLED, init));
}

/** A throttle whose losses the console states. */
export function throttleOf(what: string): Throttle {
  return new Throttle(what, (text) => send({ type: "dropped", level: "warn", text }));
}
