// WebSockets, of which the engine reports nothing.

import { awaitAnswer } from "./answers";
import { construct, defineProperty, hook, isArray, listenTo, quietly, standIn } from "./builtins";
import { capture, nextId, textOf } from "./network";
import { send, throttleOf } from "./port";
import type { SocketDetails } from "./protocol";

const OPEN = 1;

const events = throttleOf("WebSocket events");
const ids = new WeakMap<object, number>();
const [setId, idOf] = [ids.set.bind(ids), ids.get.bind(ids)];

export function hookSockets(): void {
  const hooked = standIn(WebSocket, {
    construct(native, args: [string, string?], target) {
      const socket: WebSocket | undefined = quietly(() => construct(native, args, target));
      // Fails again, now with the page's own stack.
      if (!socket) return construct(native, args, target);
      quietly(() => follow(socket, args[1]));
      return socket;
    },
  });
  defineProperty(WebSocket.prototype, "constructor", { value: hooked });
  hook(WebSocket.prototype, "send", (native, self, args) => {
    const socket = self as WebSocket;
    const body = () => (capture.capture_request_bodies ? textOf(args[0]) : undefined);
    if (quietly(() => socket.readyState) === OPEN) {
      report(socket, "message", () => ({ direction: "sent", body: body() }));
      awaitAnswer(socket, "message", "close");
    }
    return native();
  });
  window.WebSocket = hooked;
}

function follow(socket: WebSocket, protocols: unknown): void {
  setId(socket, nextId());
  const offered = isArray(protocols) ? protocols.join(",") : protocols;
  report(socket, "connect", () => ({ protocols: typeof offered === "string" ? offered : undefined }));
  const on = <T extends keyof WebSocketEventMap>(
    type: T,
    details: (event: WebSocketEventMap[T]) => SocketDetails,
  ) =>
    listenTo(socket, type, (event) => {
      if (event.isTrusted) report(socket, type, () => details(event as WebSocketEventMap[T]));
    });
  on("open", () => ({ protocol: socket.protocol }));
  on("message", ({ data }) => ({
    direction: "received",
    body: capture.capture_response_bodies ? textOf(data) : undefined,
  }));
  on("error", () => ({}));
  on("close", ({ code, reason, wasClean }) => ({ code, reason, clean: wasClean }));
}

function report(socket: WebSocket, phase: string, details: () => SocketDetails): void {
  const id = idOf(socket);
  if (id === undefined || !events.admits()) return;
  quietly(() => send({ type: "socket", id, phase, url: socket.url, ...details() }));
}
