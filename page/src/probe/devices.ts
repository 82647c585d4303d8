// Stands in for the person's clipboard, camera and screen, which the engine keeps from every page.

import { hook, Promise, unbind } from "./builtins";
import { send } from "./port";

const { DOMException } = globalThis;
const then = unbind(Promise.prototype.then);

/** Only secure pages have these. */
export function hookDevices(): void {
  if (!isSecureContext) return;
  hook(Clipboard.prototype, "writeText", (native, _, args) =>
    then(native(), () => send({ type: "copied", text: `${args[0]}` })),
  );
  if (typeof MediaDevices === "undefined") return;
  // The engine would put off its own refusal for as long as the page is hidden.
  for (const name of ["getUserMedia", "getDisplayMedia"] as const) {
    if (name in MediaDevices.prototype) hook(MediaDevices.prototype, name, refuse);
  }
}

async function refuse(): Promise<never> {
  throw new DOMException("Permission denied", "NotAllowedError");
}
