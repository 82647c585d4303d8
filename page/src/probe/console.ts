// Console calls and unhandled rejections, whose values only the page's world can read.

import { cut, Error, getter, hook, isError, listenTo, now, quietly, slice } from "./builtins";
import { send, throttleOf } from "./port";
import { preview } from "./preview";
import type { Level } from "./protocol";

const MAX_TEXT = 8000;
const USUAL_TEXT = 500;

const messages = throttleOf("console messages");
// Apart, so that chatter cannot hide an error.
const errors = throttleOf("console errors");
const reasonOf = getter(PromiseRejectionEvent.prototype, "reason");

/** What a call says, or nothing if it prints nothing. */
type Wording = (args: unknown[]) => string | undefined;

export function hookConsole(): void {
  const counts: Record<string, number> = Object.create(null);
  const timers: Record<string, number | undefined> = Object.create(null);
  const label = (args: unknown[]) => (args[0] === undefined ? "default" : preview(args[0]));
  const elapsed: Wording = (args) => {
    const start = timers[label(args)];
    return start === undefined ? undefined : `${label(args)}: ${(now() - start).toFixed(1)} ms`;
  };

  for (const level of ["debug", "log", "info", "warn", "error"] as const) report(level, level, format);
  for (const method of ["dir", "dirxml", "table", "group", "groupCollapsed"] as const) {
    report(method, "log", format);
  }
  report("trace", "log", (args) => `Trace: ${format(args)}`);
  report("timeLog", "log", elapsed);
  report("timeEnd", "log", elapsed);
  hook(console, "assert", (native, _, args) => {
    if (!args[0]) quietly(() => log("error", args, () => `Assertion failed: ${format(args, 1)}`));
    return native();
  });
  const note = (method: "count" | "countReset" | "time", update: (label: string) => unknown) =>
    hook(console, method, (native, _, args) => {
      quietly(() => update(label(args)));
      return native();
    });
  report("count", "log", (args) => `${label(args)}: ${counts[label(args)]}`);
  note("count", (name) => (counts[name] = (counts[name] ?? 0) + 1));
  note("countReset", (name) => (counts[name] = 0));
  note("time", (name) => (timers[name] = now()));
}

function report(method: keyof Console, level: Level, wording: Wording): void {
  hook(console, method, (native, _, args) => {
    quietly(() => log(level, args, wording));
    return native();
  });
}

function log(level: Level, args: unknown[], wording: Wording): void {
  const throttle = level === "error" ? errors : messages;
  throttle.pass(() => {
    const text = wording(args);
    if (text === undefined) return;
    let stack: string | undefined;
    for (let at = 0; at < args.length; at++) stack ??= stackOf(args[at]);
    const kept = cut(text, MAX_TEXT);
    if (kept.length > USUAL_TEXT) throttle.charge(kept.length / USUAL_TEXT);
    send({ type: "console", level, text: kept, stack: stack ?? stackOf(new Error()) });
  });
}

/** The arguments from `at` on, with `%s` and its kin filled in. */
function format(args: unknown[], at = 0): string {
  if (at >= args.length) return "";
  const first = args[at++];
  let text = preview(first);
  const scanned = typeof first === "string" && at < args.length ? cut(text, MAX_TEXT) : "";
  if (scanned) text = "";
  let copied = 0;
  for (let index = 0; index < scanned.length - 1 && at < args.length; index++) {
    const code = scanned[index] === "%" ? scanned[++index] : undefined;
    const isValue =
      code === "s" || code === "d" || code === "i" || code === "f" || code === "o" || code === "O";
    if (!isValue && code !== "c" && code !== "%") continue;
    const value = code === "%" ? "%" : args[at++];
    text += slice(scanned, copied, index - 1) + (code === "c" ? "" : preview(value));
    copied = index + 1;
  }
  text += slice(scanned, copied);
  while (at < args.length && text.length <= MAX_TEXT) text += ` ${preview(args[at++])}`;
  return text;
}

function stackOf(value: unknown): string | undefined {
  const stack = typeof value === "object" && value !== null && isError(value) ? value.stack : undefined;
  return typeof stack === "string" && stack ? cut(stack, MAX_TEXT) : undefined;
}

/** The engine does not mark this event as trusted. */
function onRejection(event: Event): void {
  if (!errors.admits()) return;
  quietly(() => {
    const reason = reasonOf(event);
    const text = `Unhandled rejection: ${cut(preview(reason), MAX_TEXT)}`;
    send({ type: "rejection", level: "error", text, stack: stackOf(reason) });
  });
}

/** Also needed after `document.open()`, which removes every listener. */
export function hearRejections(): void {
  listenTo(window, "unhandledrejection", onRejection, true);
}
