// The engine runs scripts in the main frame only, so a child frame's come through its probe.

import { quietly } from "./builtins";
import { port, send } from "./port";
import type { RunOrder } from "./protocol";
import { type Script, settle } from "./settle";

// biome-ignore lint/security/noGlobalEval: running a caller's script is the purpose.
const compile: (source: string) => Script = globalThis.eval;

export async function runOrder({ id, source, settings }: RunOrder): Promise<void> {
  // Until the order's dispatch ends, `window.event` would show the page our port.
  await undefined;
  const script = quietly(() =>
    source ? compile(source) : (port.lastChild as { compiled?: Script }).compiled,
  );
  send(script ? { type: "ran", id, outcome: await settle(script, settings) } : { type: "ran", id });
}
