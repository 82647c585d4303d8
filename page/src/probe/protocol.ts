// What the probe and the page agent say to each other, as JSON in events on a port that only they hold.

/** The event on the window whose `relatedTarget` is that port. The agent cancels it, to say that it has heard. */
export const HANDSHAKE = "agent-dock-probe";
/** Asks a probe that ran first to greet again. */
export const AGENT_READY = "agent-dock-agent";
/** The event on the port that passes its `relatedTarget` to the probe: a script element, for the next order. */
export const SCRIPT = "script";
/** The event on the port that asks the agent for the record of its `relatedTarget`. */
export const DESCRIBE = "describe";
/** With a `Question` after it, the event on the port that asks the probe about its `relatedTarget`. */
export const QUESTION = "question-";
export type Question = "component" | "internals" | "properties" | "readsOnKeyUp";
/** The event on the port whose `detail` says whether a script listens to its `relatedTarget` for `PRESSES`. */
export const HANDLED = "handled";
export const PRESSES = ["click", "dblclick", "mousedown", "pointerdown"];
/** The event on the port whose `dataTransfer` the next `effects` order is about. */
export const TRANSFER = "transfer";
export const TO_AGENT = "report";
export const TO_PROBE = "order";

export type Level = "debug" | "log" | "info" | "warn" | "error";

export type Effect = DataTransfer["dropEffect"];

export interface Effects {
  effectAllowed: string;
  dropEffect: Effect;
}

export interface Capture {
  capture_request_bodies: boolean;
  capture_response_bodies: boolean;
  max_body_chars: number;
}

/** Core's `Limits`: where a script's value is cut. */
export interface Limits {
  depth: number;
  entries: number;
}

export interface Settings {
  limits: Limits;
  mayNavigate: boolean;
}

/** Without `source`, the function is the `compiled` property of the element in the last `SCRIPT` event. */
export interface RunOrder {
  type: "run";
  id: number;
  settings: Settings;
  source?: string;
}

export type Order =
  | RunOrder
  | ({ type: "capture" } & Capture)
  | { type: "described"; json: string }
  | { type: "effects"; changes: Partial<Effects> }
  | { type: "start" }
  | { type: "listen" }
  | { type: "act" }
  | { type: "work" };

/** What the latest action has set off that has yet to run. */
export interface Work {
  dueInMs?: number | undefined;
  /** How many messages it has posted to a port. */
  posts?: number;
  /** The page has observers that hear at the next frame of what is in view, and of sizes. */
  watchesLayout?: boolean;
  /** It has repeated a timer too often for that to be followed. */
  goesOn?: boolean;
}

export interface SocketDetails {
  protocols?: string | undefined;
  protocol?: string;
  direction?: "sent" | "received";
  body?: string | undefined;
  code?: number;
  reason?: string;
  clean?: boolean;
}

/** Members are primitives, which a page's `toJSON` cannot reach. */
export type ProbeReport =
  | { type: "console" | "rejection" | "dropped"; level: Level; text: string; stack?: string | undefined }
  | {
      type: "calling";
      id: number;
      transport: string;
      url: string;
      body: string | undefined;
      background: boolean;
      keepalive: boolean;
    }
  | ({ type: "work" } & Work)
  | { type: "traversing" }
  | { type: "internals" }
  | { type: "copied"; text: string }
  | { type: "answer"; json: string }
  | { type: "body"; of: "request" | "response"; id: number; transport: string; url: string; body: string }
  | ({ type: "socket"; id: number; phase: string; url: string } & SocketDetails)
  /** No `outcome` means that the frame's policy forbade the script, which has not run. */
  | { type: "ran"; id: number; outcome?: string };
