// The framework component that drew an element, from what frameworks leave on their nodes.

import { keys } from "./builtins";

export interface Component {
  name: string;
  /** Production builds often have no name for it. */
  component: string | null;
}

// biome-ignore lint/suspicious/noExplicitAny: these are the frameworks' internals.
type Internal = any;

function reactName(fiber: Internal): string | undefined {
  for (let at = fiber; at; at = at.return) {
    const type = at.type?.render ?? at.type?.type ?? at.type;
    if (typeof type === "function") return at.type.displayName || type.name;
  }
  return undefined;
}

export function componentOf(element: Element): Component | null {
  const found = (name: string, component: unknown) => ({
    name,
    component: typeof component === "string" && component ? component : null,
  });
  const angular = (globalThis as Internal).ng;
  const owner = angular?.getComponent?.(element) ?? angular?.getOwningComponent?.(element);
  if (owner) return found("Angular", owner.constructor.name);
  for (let node: Internal = element; node; node = node.parentElement) {
    const fiber = keys(node).find((key) => /^__react(Fiber|InternalInstance|Container)\$/.test(key));
    if (fiber) return found("React", reactName(node[fiber]));
    const vue = node.__vueParentComponent?.type ?? node.__vue__?.$options;
    if (vue || node.__vue_app__) return found("Vue", vue?.name ?? vue?.__name);
    if (node.__svelte_meta)
      return found("Svelte", /([^/]*)\.svelte$/.exec(node.__svelte_meta.loc?.file)?.[1]);
  }
  return null;
}
