// The agent's methods for scripts and watching.

import "./faults";
import { frameIdOf } from "../frames";
import { type Query, resolve } from "../locate";
import { functionBody, runScript } from "./script";
import { checkWatch, setWatch } from "./watch";

/** The document's origin and localStorage, unless it is denied that. */
function localItems(): [string, object] | undefined {
  try {
    return [origin, itemsOf(localStorage)];
  } catch {
    return undefined;
  }
}

/** By `getItem`, because a name such as `length` is hidden from the object's own keys. */
function itemsOf(storage: Storage): object {
  const names = Array.from({ length: storage.length }, (_, at) => storage.key(at) as string);
  return Object.fromEntries(names.map((name) => [name, storage.getItem(name)]));
}

export const debugMethods = {
  functionBody,
  runScript,
  checkWatch,
  setWatch,
  /** A blob is read over the connection that carries a script's cookies to the store, and so after them. */
  flushCookies: () => new Blob(["."]).text().then(() => null),
  localItems,
  frameLabel: () => ({ name: window.name, url: location.href }),
  /** The id of the frame that the element shows, if it shows one. */
  frameShownBy: ({ target }: { target: Query }) => {
    const element = resolve(target);
    return { isFrame: "contentWindow" in element, id: frameIdOf(element) };
  },
};
