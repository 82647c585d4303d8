// The built-ins as they were before the page's scripts ran. Pages replace them, and must not notice our use.

export const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } =
  Reflect;
export const { keys, prototype: objectPrototype } = Object;
export const { isArray } = Array;
export const { max, min } = Math;
export const { parse, stringify } = JSON;
export const { Error, Promise, Proxy, String } = globalThis;
export const setTimeout = globalThis.setTimeout.bind(globalThis);
export const now = performance.now.bind(performance);

/** A method as a function that takes its receiver first. */
export function unbind<A extends unknown[], R>(method: (...args: A) => R): (self: unknown, ...args: A) => R {
  return (self, ...args) => apply(method, self, args);
}

/** A built-in getter as a function of its receiver. It throws for an object of another class. */
export function getter<T extends object, K extends keyof T>(prototype: T, name: K): (self: unknown) => T[K] {
  return unbind(getOwnPropertyDescriptor(prototype, name)?.get as () => T[K]);
}

export const listenTo = unbind(EventTarget.prototype.addEventListener);
export const slice = unbind(String.prototype.slice);
const objectToString = unbind(objectPrototype.toString);
const nodeType = getter(Node.prototype, "nodeType");

/** `Map`, `Error`, `HTMLDivElement` and so on, whichever frame made the object. */
export function classOf(value: object): string {
  return slice(objectToString(value), 8, -1);
}

export function isNode(value: object): value is Node {
  try {
    return nodeType(value) > 0;
  } catch {
    return false;
  }
}

export function isError(value: object): value is Error {
  return value instanceof Error || classOf(value) === "Error" || classOf(value) === "DOMException";
}

export function cut(text: string, limit: number): string {
  return text.length > limit ? `${slice(text, 0, limit)}...[truncated]` : text;
}

/** What `read` gives, or nothing if it throws: a fault of ours must not reach the page. */
export function quietly<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const natives = new WeakMap<object, object>();
const [setNative, nativeOf] = [natives.set.bind(natives), natives.get.bind(natives)];

/** A proxy of a built-in function, which keeps its name, length, properties and source text. */
export function standIn<T extends object>(native: T, handler: ProxyHandler<T>): T {
  setPrototypeOf(handler, null);
  const proxy = new Proxy(native, handler);
  setNative(proxy, native);
  return proxy;
}

/** Libraries tell a built-in from a polyfill by its source text, which for a proxy has no name. */
export function keepSourceTexts(): void {
  Function.prototype.toString = standIn(Function.prototype.toString, {
    apply: (native, self) => apply(native, nativeOf(self) ?? self, []),
  });
}

/**
 * Puts `call` in front of a built-in function. It should end with `return native()`: the engine drops
 * the frame of a tail call, so an error then has the page's own stack and line.
 */
export function hook<T extends object>(
  owner: T,
  name: keyof T,
  call: (native: () => unknown, self: unknown, args: unknown[]) => unknown,
): void {
  owner[name] = standIn(owner[name] as () => unknown, {
    apply: (native, self, args) => call(() => apply(native, self, args), self, args),
  }) as T[keyof T];
}
