// The shadow trees that walks have met. Finding them anew would take a look at every element.

const roots = new Set<ShadowRoot>();

export function noteShadowRoot(root: ShadowRoot): void {
  roots.add(root);
}

export function knownShadowRoots(): ShadowRoot[] {
  for (const root of roots) if (!root.isConnected) roots.delete(root);
  return [...roots];
}
