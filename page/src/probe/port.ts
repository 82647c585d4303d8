// The probe's end of the line to the page agent.

import { getter, listenTo, parse, setPrototypeOf, stringify, unbind } from "./builtins";
import { AGENT_READY, HANDSHAKE, type Order, type ProbeReport, TO_AGENT, TO_PROBE } from "./protocol";
import { Throttle } from "./throttle";

const { CustomEvent } = globalThis;
const dispatch = unbind(EventTarget.prototype.dispatchEvent);
const detailOf = getter(CustomEvent.prototype, "detail");

export const port = new DocumentFragment();

/** The engine runs the scripts of two worlds in either order. */
export function connect(obey: (order: Order) => void): void {
  listenTo(port, TO_PROBE, (event) => obey(parse(detailOf(event))));
  const greet = () => dispatch(window, new FocusEvent(HANDSHAKE, { relatedTarget: port, cancelable: true }));
  const isUnheard = greet();
  if (isUnheard) listenTo(window, AGENT_READY, greet, { capture: true, once: true });
}

export function send(report: ProbeReport): void {
  setPrototypeOf(report, null);
  const init = { __proto__: null, detail: stringify(report) };
  dispatch(port, new CustomEvent(TO_AGENT, init));
}

/** A throttle whose losses the console states. */
export function throttleOf(what: string): Throttle {
  return new Throttle(what, (text) => send({ type: "dropped", level: "warn", text }));
}
