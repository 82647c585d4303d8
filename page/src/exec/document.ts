// The commands on a document as a whole: its facts, frames, storage and requests.

import { allElements } from "../dom";
import { AgentError } from "../errors";
import { frameIdOf } from "../frames";
import { nextFrame } from "../lifecycle";
import { frameworkOfPage } from "./page-world";
import { cutTo, MAX_TEXT, type Reply, textReply } from "./reply";

const MAX_COOKIES = 2000;
const MAX_URL = 2000;

function getMeta(): Reply {
  const { title, readyState, referrer } = document;
  const viewport = { width: innerWidth, height: innerHeight };
  const ua = navigator.userAgent;
  return {
    result: { url: location.href, title, readyState, referrer, ua, viewport, framework: frameworkOfPage() },
  };
}

async function scrollPage({
  top = scrollY,
  left = scrollX,
}: {
  top?: number;
  left?: number;
}): Promise<Reply> {
  scrollTo({ top, left, behavior: "instant" });
  await nextFrame();
  const isShort = Math.abs(scrollY - top) >= 1 || Math.abs(scrollX - left) >= 1;
  const note = "the page goes no further; `scroll` also moves a pane in it";
  return { result: { top: scrollY, left: scrollX }, ...(isShort && { note }) };
}

function sharesOriginWithTop(): boolean {
  try {
    return top?.document !== undefined;
  } catch {
    return false;
  }
}

/** Core's `FrameFacts`. */
function frameFacts(): object {
  const elements = allElements().filter((element) =>
    /^i?frame$/.test(element.localName),
  ) as HTMLIFrameElement[];
  return {
    url: cutTo(location.href, MAX_URL),
    name: window.name,
    title: document.title,
    readyState: document.readyState,
    sameOrigin: sharesOriginWithTop(),
    children: elements.map((element) => ({ frame: frameIdOf(element), src: cutTo(element.src, MAX_URL) })),
  };
}

/** True if the document stays. */
function moveFrame({ url }: { url?: string }): boolean {
  const stays = url?.includes("#") === true && url.split("#")[0] === location.href.split("#")[0];
  if (url) location.assign(url);
  else location.reload();
  return stays;
}

function usingStorage(use: () => Reply): Reply {
  try {
    return use();
  } catch (thrown) {
    const isFull = (thrown as Error).name === "QuotaExceededError";
    throw new AgentError(
      "ACTION_FAILED",
      isFull ? "the storage is full" : "this document has no storage or cookies",
    );
  }
}

function readStorage(storage: Storage, key: string | undefined): Reply {
  // Items hide the storage's own members of the same name.
  const { getItem, key: keyAt } = Storage.prototype;
  if (key !== undefined) {
    const value = getItem.call(storage, key);
    const reply = value === null ? { result: null } : textReply(value, MAX_TEXT);
    return { ...reply, result: { key, value: reply.result } };
  }
  const entries: [string, string][] = [];
  let size = 0;
  let truncated = false;
  for (let name = keyAt.call(storage, 0); name !== null; name = keyAt.call(storage, entries.length)) {
    const value = getItem.call(storage, name) ?? "";
    truncated ||= size > MAX_TEXT || value.length > MAX_TEXT / 10;
    if (size > MAX_TEXT) break;
    entries.push([name, cutTo(value, MAX_TEXT / 10)]);
    size += name.length + Math.min(value.length, MAX_TEXT / 10);
  }
  const result = { key: null, value: Object.fromEntries(entries) };
  return { result, ...(truncated && { truncated, note: "cut: ask for one `key`" }) };
}

function getEntries({ count = 10 }: { count?: number }): Reply {
  const all = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const result = all.slice(Math.max(all.length - count, 0)).map((entry) => ({
    name: cutTo(entry.name, MAX_URL),
    type: entry.initiatorType,
    duration: Math.round(entry.duration),
    size: entry.encodedBodySize,
  }));
  return {
    result,
    ...(all.length > count && { truncated: true, note: `the latest ${count} of ${all.length}` }),
  };
}

function requestFor(url: string, init: RequestInit, limitMs: number): Request {
  try {
    const headers = new Headers(init.headers);
    const isJson = typeof init.body === "object" && init.body !== null;
    if (isJson && !headers.has("Content-Type")) headers.set("Content-Type", "application/json");
    const body = isJson ? JSON.stringify(init.body) : (init.body ?? null);
    return new Request(url, { ...init, headers, body, signal: AbortSignal.timeout(limitMs) });
  } catch (thrown) {
    throw new AgentError("INVALID_ARGS", `bad \`url\` or \`init\`: ${(thrown as Error).message}`);
  }
}

async function fetchText({ url, init = {}, limitMs }: { url: string; init?: RequestInit; limitMs: number }) {
  const request = requestFor(url, init, limitMs);
  try {
    const response = await fetch(request);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      text += part.value;
      if (text.length > MAX_TEXT) await reader?.cancel();
    }
    const result = {
      status: response.status,
      ok: response.ok,
      url: response.url,
      text: cutTo(text, MAX_TEXT),
    };
    return {
      result,
      ...(text.length > MAX_TEXT && { truncated: true, note: `cut to ${MAX_TEXT} characters` }),
    };
  } catch (thrown) {
    if (request.signal.aborted) throw new AgentError("TIMEOUT", "the response did not end in time");
    throw new AgentError("ACTION_FAILED", `the request failed: ${(thrown as Error).message}`, {
      suggestion: "`network` and `console` say why. Another origin has to allow it with CORS.",
    });
  }
}

export const documentMethods = {
  frameFacts,
  moveFrame,
  baseUrl: () => document.baseURI,
  "Page.getMeta": getMeta,
  "Page.scrollTo": scrollPage,
  "Runtime.fetch": fetchText,
  "Performance.getEntries": getEntries,
  "Storage.cookies": () => usingStorage(() => textReply(document.cookie, MAX_COOKIES)),
  "Storage.localStorageGet": ({ key }: { key?: string }) =>
    usingStorage(() => readStorage(localStorage, key)),
  "Storage.sessionStorageGet": ({ key }: { key?: string }) =>
    usingStorage(() => readStorage(sessionStorage, key)),
  "Storage.localStorageSet": ({ key, value }: { key: string; value: string }) =>
    usingStorage(() => {
      Storage.prototype.setItem.call(localStorage, key, value);
      return readStorage(localStorage, key);
    }),
  "Storage.localStorageClear": () =>
    usingStorage(() => {
      const cleared = Reflect.get(Storage.prototype, "length", localStorage);
      Storage.prototype.clear.call(localStorage);
      return { result: { cleared } };
    }),
};
