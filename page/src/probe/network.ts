// The engine reports every request, but not which call made it, nor its bodies.

import {
  classOf,
  cut,
  getOwnPropertyDescriptor,
  getter,
  hook,
  isArray,
  listenTo,
  quietly,
  String,
  stringify,
  unbind,
} from "./builtins";
import { send } from "./port";
import type { Capture } from "./protocol";
import { Throttle } from "./throttle";
import { isBackground } from "./work";

const { Request, TextDecoder } = globalThis;
const then = unbind(Promise.prototype.then);
const urlOfRequest = getter(Request.prototype, "url");
const cloneRequest = unbind(Request.prototype.clone);
const cloneResponse = unbind(Response.prototype.clone);

// A request that is not announced is still logged, by the engine.
const announcements = new Throttle("", () => {});
let lastId = 0;

export let capture: Capture = {
  capture_request_bodies: false,
  capture_response_bodies: false,
  max_body_chars: 0,
};

export function setCapture(settings: Capture): void {
  capture = settings;
}

export function nextId(): number {
  return ++lastId;
}

export function hookRequests(): void {
  hook(window, "fetch", (native, _, args) => {
    const call = quietly(() => announceFetch(args[0], args[1] as RequestInit | undefined));
    if (!call || !capture.capture_response_bodies) return native();
    // The page gets the derived promise, so a failure that it ignores stays unhandled.
    return then(native(), (response: Response) => {
      quietly(() => captureResponse(response, { ...call, url: response.url || call.url }));
      return response;
    });
  });

  const opened = new WeakMap<object, string>();
  const [remember, recall] = [opened.set.bind(opened), opened.get.bind(opened)];
  hook(XMLHttpRequest.prototype, "open", (native, request, args) => {
    quietly(() => remember(request as object, addressOf(args[1]) ?? ""));
    return native();
  });
  hook(XMLHttpRequest.prototype, "send", (native, request, args) => {
    quietly(() => announceXhr(request as XMLHttpRequest, recall(request as object), args[0]));
    return native();
  });
}

interface Call {
  id: number;
  transport: string;
  url: string;
}

function announce(
  transport: string,
  url: string | undefined,
  body: unknown,
  keepalive = false,
): Call | undefined {
  if (url === undefined || !announcements.admits()) return undefined;
  const id = nextId();
  send({
    type: "calling",
    background: isBackground(),
    keepalive,
    id,
    transport,
    url,
    body: capture.capture_request_bodies ? textOf(body) : undefined,
  });
  return { id, transport, url };
}

function announceFetch(input: unknown, init: RequestInit | undefined): Call | undefined {
  const body = capture.capture_request_bodies ? init?.body : undefined;
  const call = announce("fetch", addressOf(input), body, isKeptAlive(init));
  if (call && capture.capture_request_bodies && body === undefined && input instanceof Request) {
    quietly(() => sendStream(cloneRequest(input).body?.getReader(), "request", call));
  }
  return call;
}

function isKeptAlive(init: unknown): boolean {
  return (
    typeof init === "object" && init !== null && getOwnPropertyDescriptor(init, "keepalive")?.value === true
  );
}

function announceXhr(request: XMLHttpRequest, url: string | undefined, body: unknown): void {
  const call = announce("xhr", url, body);
  if (!call || !capture.capture_response_bodies) return;
  const ending = new AbortController();
  // The first event of the end, and ahead of the page's listeners, which may open the request again.
  const onChange = () => {
    if (request.readyState !== 4) return;
    ending.abort();
    quietly(() => {
      const { response, responseType, status } = request;
      const text = textOf(responseType === "json" ? stringify(response) : response);
      if (status !== 0 && text !== undefined) send({ type: "body", of: "response", ...call, body: text });
    });
  };
  listenTo(request, "readystatechange", onChange, { capture: true, signal: ending.signal });
}

/** Nothing for an object of the page's own, whose `toString` must run only once. */
function addressOf(input: unknown): string | undefined {
  if (typeof input === "string") return input;
  return classOf(input as object) === "URL" ? String(input) : quietly(() => urlOfRequest(input));
}

/** A body or a message as bounded text. Binary data is described. */
export function textOf(body: unknown): string | undefined {
  if (body === undefined || body === null) return undefined;
  const kind = classOf(body as object);
  if (kind === "String" || kind === "URLSearchParams") return cut(String(body), capture.max_body_chars);
  if (body instanceof FormData) {
    const fields = [...body].map(([name, value]) => `${name}=${value instanceof File ? value.name : value}`);
    return cut(fields.join("&"), capture.max_body_chars);
  }
  const size = (body as Blob).size ?? (body as ArrayBuffer).byteLength;
  return typeof size === "number" ? `[${kind}, ${size} bytes]` : `[${kind}]`;
}

interface Copy {
  reader: ReadableStreamDefaultReader;
  /** How many streams of this body the page has not cancelled. */
  branches: number;
}

/** Our copy of a body, by the page's response, its stream and all that the page makes of that. */
const copies = new WeakMap<object, Copy>();
let isCancellingHooked = false;

function captureResponse(response: Response, call: Call): void {
  const reader = cloneResponse(response).body?.getReader();
  if (!reader) return;
  if (!isCancellingHooked) hookCancelling();
  keepCopy(response, { reader, branches: 1 });
  void sendStream(reader, "response", call);
}

function keepCopy(response: Response, copy: Copy): void {
  for (const holder of [response, response.body as object]) copies.set(holder, copy);
}

/** A response ends only once every copy of it is cancelled. */
function hookCancelling(): void {
  isCancellingHooked = true;
  for (const name of ["getReader", "pipeThrough", "tee"] as const) {
    hook(ReadableStream.prototype, name, (native, self) => {
      const copy = copies.get(self as object);
      if (!copy) return native();
      const made = native() as object;
      for (const heir of isArray(made) ? made : [made]) copies.set(heir, copy);
      if (name === "tee") copy.branches++;
      return made;
    });
  }
  hook(Response.prototype, "clone", (native, self) => {
    const copy = copies.get(self as object);
    if (!copy) return native();
    const made = native() as Response;
    for (const response of [self as Response, made]) keepCopy(response, copy);
    copy.branches++;
    return made;
  });
  for (const { prototype } of [ReadableStream, ReadableStreamDefaultReader]) {
    hook(prototype, "cancel", (native, self) => {
      const copy = copies.get(self as object);
      if (copy && --copy.branches === 0) then(copy.reader.cancel(), undefined, () => {});
      return native();
    });
  }
}

/** Reads a copy no further than the limit, so that an endless stream costs nothing more. */
async function sendStream(
  reader: ReadableStreamDefaultReader | undefined,
  of: "request" | "response",
  call: Call,
): Promise<void> {
  if (!reader) return;
  const limit = capture.max_body_chars;
  let text = "";
  try {
    const decoder = new TextDecoder();
    while (text.length <= limit) {
      const { value, done } = await reader.read();
      text += decoder.decode(value, { stream: !done });
      if (done) break;
    }
    then(reader.cancel(), undefined, () => {});
  } catch {
    // The engine reports the failure; what arrived before it is kept.
  }
  send({ type: "body", of, ...call, body: cut(text, limit) });
}
