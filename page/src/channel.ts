// The line to the host. One message is always awaiting its reply, which is the next request.

import { AgentError } from "./errors";
import { isDeaf } from "./listeners";

declare const webkit: {
  messageHandlers: { agentDock: { postMessage(message: string): Promise<void> } };
};

export type Answer = (value: unknown) => void;
/** Its answer is what it returns, unless it gives one earlier. */
export type Method = (args: never, answer: Answer) => unknown;

/** What an agent says unasked: core's `Notice`. */
export type Notice =
  | { kind: "started"; main: boolean }
  | { kind: "child"; frame: string }
  | { kind: "parsed" }
  | { kind: "changed" }
  | { kind: "gone" }
  | { kind: "traversing" }
  | { kind: "copied"; text: string }
  | { kind: "paste" }
  | { kind: "reports"; reports: object[] };

interface Request {
  method: string;
  args: never;
  expires: number;
}

/** Core's limit on a result. Refused here, a larger answer never takes the host's memory. */
const MAX_ANSWER_MB = 64;
const BRIEF_MS = 20;

/** Names this document to the host. The page never learns it. */
export const frameId = crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";

const host = webkit.messageHandlers.agentDock;
let methods: Record<string, Method> = {};
let briefMethods: Record<string, Method> = {};

/** The `brief` methods are the steps of an action: they soon end, and the host sends no other step meanwhile. */
export function serve(table: Record<string, Method>, brief: Record<string, Method>): void {
  [methods, briefMethods] = [table, brief];
  notify({ kind: "started", main: window === top });
}

export function notify(notice: Notice): void {
  post("0", toJson(notice));
}

/** Speaks for an agent that cannot tell when its own document goes. */
export function notifyGone(frame: string): void {
  host.postMessage(`${frame} 0 ${toJson({ kind: "gone" } satisfies Notice)}`);
}

function post(requestId: string, json: string): void {
  host.postMessage(`${frameId} ${requestId} ${json}`).catch(receive);
}

/** A request comes as a rejection (see the host's `PendingReply`). WebKit's own start with no id. */
function receive({ message }: Error): void {
  if (!/^\d+ /.test(message)) return;
  const space = message.indexOf(" ");
  const id = message.slice(0, space);
  let isAnswered = false;
  const send = (response: object) => {
    if (!isAnswered) post(id, bounded(toJson(response)));
    isAnswered = true;
  };
  const succeed = (value: unknown) => send({ value: value ?? null });
  const fail = (thrown: unknown) => send({ error: describeFailure(thrown) });
  try {
    const request: Request = JSON.parse(message.slice(space + 1));
    const result = run(request, succeed);
    if (result instanceof Promise) {
      listenDuring(result, request.method in briefMethods);
      result.then(succeed).catch(fail);
    } else {
      succeed(result);
    }
  } catch (thrown) {
    fail(thrown);
  }
}

/** Asks for the next request while one is in hand. An answer asks too, so a brief one is spared two messages. */
function listenDuring(work: Promise<unknown>, isBrief: boolean): void {
  if (isBrief && !isDeaf) {
    const timer = setTimeout(() => post("0", ""), BRIEF_MS);
    const cancel = () => clearTimeout(timer);
    work.then(cancel, cancel);
  } else {
    post("0", "");
  }
}

function bounded(answer: string): string {
  if (answer.length <= MAX_ANSWER_MB << 20) return answer;
  const message = `the page's answer is over the limit of ${MAX_ANSWER_MB} MB`;
  return toJson({ error: { code: "ACTION_FAILED", message, suggestion: "Ask for a part of the page." } });
}

function run(request: Request, answer: Answer): unknown {
  const method = briefMethods[request.method] ?? methods[request.method];
  if (!method) throw new Error(`no method ${request.method}`);
  if (Date.now() > request.expires)
    throw new AgentError("TIMEOUT", "the page was too busy to answer in time");
  return method(request.args, answer);
}

function describeFailure(thrown: unknown): object {
  return thrown instanceof AgentError
    ? { code: thrown.code, message: thrown.message, ...thrown.extra }
    : { code: "INTERNAL", message: `the page agent failed: ${thrown}` };
}

/** JSON that is valid Unicode: `stringify` escapes half of a surrogate pair, which the host would refuse. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (match) => (match.length === 2 ? match : "\ufffd"));
}
