// Stands in for view transitions, which are off in the engine. The page is updated, with no animation.

import { Promise } from "./builtins";

type Update = () => unknown;

export function offerViewTransitions(): void {
  Object.assign(Document.prototype, {
    startViewTransition(given?: Update | { update?: Update; types?: string[] } | null) {
      const { update, types } = typeof given === "function" ? { update: given, types: [] } : (given ?? {});
      const done = new Promise((resolve) => resolve(undefined)).then(() => update?.()).then(() => {});
      return {
        updateCallbackDone: done,
        ready: done,
        finished: done,
        types: new Set(types),
        skipTransition() {},
      };
    },
  });
}
