// The engine runs scripts in the main frame only, so a child frame's come through its probe.

import { getter, listenTo, quietly } from "./builtins";
import { describe, port, send } from "./port";
import { type RunOrder, SCRIPT } from "./protocol";
import { type Script, settle } from "./settle";

// biome-ignore lint/security/noGlobalEval: running a caller's script is the purpose.
const compile: (source: string) => Script = globalThis.eval;

const relatedTargetOf = getter(FocusEvent.prototype, "relatedTarget");
let compiled: Script | undefined;

listenTo(port, SCRIPT, (event) => {
  compiled = (relatedTargetOf(event) as { compiled?: Script }).compiled;
});

export async function runOrder({ id, source, settings }: RunOrder): Promise<void> {
  const given = compiled;
  compiled = undefined;
  // Until the order's dispatch ends, `window.event` would show the page our port.
  await undefined;
  const script = quietly(() => (source ? compile(source) : given));
  send(script ? { type: "ran", id, outcome: await settle(script, settings, describe) } : { type: "ran", id });
}
