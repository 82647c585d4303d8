// The page agent: runs in an isolated world of every frame, before the page's own scripts.

import { actMethods } from "./act/methods";
import { frameId, serve } from "./channel";
import { clipboardMethods } from "./clipboard";
import { debugMethods } from "./debug/methods";
import { expectProbe } from "./debug/probe-line";
import { setWatch, type Watch } from "./debug/watch";
import { execMethods } from "./exec/methods";
import { greetParent } from "./frames";
import { lifecycleMethods } from "./lifecycle";
import { addListeners } from "./listeners";
import { locateMethods } from "./locate";
import { pictureMethods } from "./picture";
import { seeMethods } from "./see/methods";
import { selectedMethods } from "./selected";
import { waitMethods } from "./wait";

declare global {
  var running:
    | {
        document: Document;
        frameId: string;
        addListeners(): void;
        expectProbe(): void;
        setWatch(watch: Watch): void;
      }
    | undefined;
}

// `document.open()` runs this script again in the same document, whose agent carries on.
if (globalThis.running?.document !== document) {
  globalThis.running = { document, frameId, addListeners, expectProbe, setWatch };
  serve(
    {
      ...lifecycleMethods,
      ...locateMethods,
      ...clipboardMethods,
      ...seeMethods,
      ...pictureMethods,
      ...waitMethods,
      ...debugMethods,
      ...execMethods,
      ...selectedMethods,
    },
    actMethods,
  );
  greetParent();
}
globalThis.running.addListeners();
globalThis.running.expectProbe();
