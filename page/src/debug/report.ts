// What the agent adds to the event log.

import { notify } from "../channel";
import type { Level } from "../probe/protocol";
import { Throttle } from "../probe/throttle";

const BATCH = 50;
const MAX_URL = 2000;
const MAX_STACK_FRAMES = 20;
/** The user name and password in an address. */
const LOGIN = /(?<=:\/\/)[^\s/?#]*@/g;

export interface Message {
  type: "console" | "exception" | "rejection" | "csp" | "dropped";
  level: Level;
  text: string;
  stack?: string | undefined;
}

export interface Place {
  url: string;
  line?: number;
  column?: number;
}

/** Core's `Need`. */
export type Need = "content" | "module" | "integrity";

/** Core's `Report`. */
export type Report =
  | { about: "message"; message: Message & Place }
  | { about: "unusable"; url: string; need: Need }
  | { about: "calling"; id: string; transport: string; url: string; body: string | undefined }
  | { about: "body"; of: "request" | "response"; id: string; transport: string; url: string; body: string }
  | { about: "event"; of: "network" | "dom" | "mutation"; payload: object };

let unsent: Report[] = [];
let madeByThisScript = 0;

/** A script's first reports go at once, since it may never end. A flood goes in batches. */
export function report(report: Report): void {
  unsent.push(report);
  if (madeByThisScript++ === 0) queueMicrotask(endScript);
  // A call has to be announced before the engine reports its request.
  if (madeByThisScript <= BATCH || unsent.length === BATCH || report.about === "calling") flush();
}

function endScript(): void {
  madeByThisScript = 0;
  flush();
}

function flush(): void {
  if (unsent.length > 0) notify({ kind: "reports", reports: unsent });
  unsent = [];
}

/** As core's `logged_url`. */
export function shortUrl(url: string): string {
  const safe = url.replace(LOGIN, "");
  return safe.length > MAX_URL ? `${safe.slice(0, MAX_URL)}…` : safe;
}

/** Logs a console message, at `place` or else where its stack begins. Only an error keeps its stack. */
export function say({ stack, ...message }: Message, place?: Place): void {
  const frames = (stack ?? "")
    .replace(LOGIN, "")
    .split("\n")
    .filter((frame) => frame && !/@user-script:|\[native code]$/.test(frame));
  const [, url, line, column] = /^[^@]*@(.+):(\d+):(\d+)$/.exec(frames[0] ?? "") ?? [];
  const at = place ?? (url ? { url, line: Number(line), column: Number(column) } : { url: location.href });
  const hasStack = message.level === "error" || message.text.startsWith("Trace:");
  const kept = (hasStack && frames.slice(0, MAX_STACK_FRAMES).join("\n")) || undefined;
  report({ about: "message", message: { ...message, ...at, url: shortUrl(at.url), stack: kept } });
}

/** A throttle whose losses the console states. */
export function throttleOf(what: string): Throttle {
  return new Throttle(what, (text) => say({ type: "dropped", level: "warn", text }));
}
