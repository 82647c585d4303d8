// The agent's methods for scripts and watching.

import "./faults";
import { frameIdOf } from "../frames";
import { type Query, resolve } from "../locate";
import { functionBody, runScript } from "./script";
import { checkWatch, setWatch } from "./watch";

export const debugMethods = {
  functionBody,
  runScript,
  checkWatch,
  setWatch,
  /** A blob is read over the connection that carries a script's cookies to the store, and so after them. */
  flushCookies: () => new Blob(["."]).text().then(() => null),
  frameLabel: () => ({ name: window.name, url: location.href }),
  /** The id of the frame that the element shows, if it shows one. */
  frameShownBy: ({ target }: { target: Query }) => {
    const element = resolve(target);
    return { isFrame: "contentWindow" in element, id: frameIdOf(element) };
  },
};
