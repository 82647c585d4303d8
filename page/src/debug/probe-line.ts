// The agent's end of the line to the probe. What comes from there is the page's word.

import { readInternalsWith } from "../aria/attributes";
import { notify } from "../channel";
import { keepCopy } from "../clipboard";
import { setHandled } from "../handled";
import {
  AGENT_READY,
  type Capture,
  DESCRIBE,
  type Effects,
  HANDLED,
  HANDSHAKE,
  type Order,
  type ProbeReport,
  QUESTION,
  type Question,
  SCRIPT,
  type Settings,
  TO_AGENT,
  TO_PROBE,
  TRANSFER,
  type Work,
} from "../probe/protocol";
import { describe } from "./element";
import { type Report, report, say, shortUrl } from "./report";

declare global {
  /** Outlives this agent if the window gets another document, as the probe does. */
  var probe: { port: EventTarget; hear(report: ProbeReport): void } | undefined;
}

/** Keeps the request ids of documents apart. */
const idPrefix = Math.random().toString(36).slice(2, 8);
const running = new Map<number, (outcome: string | undefined) => void>();
let lastRun = 0;
let work: Work = {};
let answer = "";
let capture: Capture | undefined;

/** Call each time that our scripts run. The probe's runs just before or after, and before any of the page's. */
export function expectProbe(): void {
  addEventListener(HANDSHAKE, greet, { capture: true, once: true });
  dispatchEvent(new Event(AGENT_READY));
}

function greet(event: Event): void {
  event.preventDefault();
  if (globalThis.probe) {
    globalThis.probe.hear = hear;
    order({ type: "listen" });
  } else {
    const port = (event as FocusEvent).relatedTarget as EventTarget;
    globalThis.probe = { port, hear };
    port.addEventListener(TO_AGENT, (sent) =>
      globalThis.probe?.hear(JSON.parse((sent as CustomEvent).detail)),
    );
    port.addEventListener(DESCRIBE, (asked) =>
      order({ type: "described", json: describe((asked as FocusEvent).relatedTarget as Element) }),
    );
    port.addEventListener(HANDLED, (told) => {
      const { relatedTarget, detail } = told as FocusEvent;
      setHandled(relatedTarget as Element, detail === 1);
    });
    order({ type: "start" });
  }
  if (capture) setCapture(capture);
}

export function setCapture(settings: Capture): void {
  capture = settings;
  order({ type: "capture", ...settings });
}

export function pendingWork(): Work {
  work = {};
  order({ type: "work" });
  return work;
}

/** Null where there is no probe. */
export function askProbe(question: Question, element: Element): unknown {
  answer = "null";
  globalThis.probe?.port.dispatchEvent(new FocusEvent(QUESTION + question, { relatedTarget: element }));
  return JSON.parse(answer);
}

/** Makes the changes to the effects that the page sees on the data, and returns them. */
export function askAboutTransfer(dataTransfer: DataTransfer, changes: Partial<Effects>): Effects {
  answer = "[]";
  globalThis.probe?.port.dispatchEvent(new DragEvent(TRANSFER, { dataTransfer }));
  order({ type: "effects", changes });
  const [effectAllowed = "uninitialized", dropEffect = "copy"] = JSON.parse(answer);
  return { effectAllowed, dropEffect };
}

export function order(order: Order): void {
  globalThis.probe?.port.dispatchEvent(new CustomEvent(TO_PROBE, { detail: JSON.stringify(order) }));
}

/** Has the probe run a function, given as source or by a script element. Nothing if the page forbids it. */
export function runInProbe(
  script: string | HTMLScriptElement,
  settings: Settings,
): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (!globalThis.probe) return resolve(undefined);
    const id = ++lastRun;
    running.set(id, resolve);
    if (typeof script === "string") return order({ type: "run", id, settings, source: script });
    globalThis.probe.port.dispatchEvent(new FocusEvent(SCRIPT, { relatedTarget: script }));
    order({ type: "run", id, settings });
  });
}

function hear(heard: ProbeReport): void {
  if (heard.type === "work") {
    work = heard;
  } else if (heard.type === "traversing") {
    notify({ kind: "traversing" });
  } else if (heard.type === "internals") {
    readInternalsWith((element) => askProbe("internals", element));
  } else if (heard.type === "copied") {
    keepCopy(heard.text);
  } else if (heard.type === "answer") {
    answer = heard.json;
  } else if (!("id" in heard)) {
    say(heard);
  } else if (heard.type === "ran") {
    running.get(heard.id)?.(heard.outcome);
    running.delete(heard.id);
  } else if (heard.type === "socket") {
    const { type: _, id, protocols, ...details } = heard;
    const payload = { transport: "websocket", request_id: `${idPrefix}-${id}`, ...details };
    report({
      about: "event",
      of: "network",
      payload: { ...payload, url: shortUrl(heard.url), protocols: protocols?.split(",") },
    });
  } else {
    const url = shortUrl(URL.parse(heard.url, document.baseURI)?.href.split("#")[0] ?? heard.url);
    report({ ...heard, about: heard.type, id: `${idPrefix}-${heard.id}`, url } as Report);
  }
}
