// What the engine itself tells a document about its faults: exceptions, unusable resources and policy violations.

import { listen } from "../listeners";
import { cut, quietly } from "../probe/builtins";
import { detailsOf, preview } from "../probe/preview";
import { type Need, report, say, shortUrl, throttleOf } from "./report";

const MAX_TEXT = 8000;

const faults = throttleOf("page errors");

listen("error", (event: Event) => {
  if (event instanceof ErrorEvent) onException(event);
  else if (event.target instanceof Element) onUnusable(event.target);
});
listen("securitypolicyviolation", onViolation);

function onException(event: ErrorEvent): void {
  if (!faults.admits()) return;
  if (event.message === "Script error." && !event.filename) {
    const script = document.currentScript;
    const url = (script instanceof HTMLScriptElement && script.src) || location.href;
    const text = `Script error. The engine withholds its message ${whyMuted(url)}.`;
    say({ type: "exception", level: "error", text }, { url });
    return;
  }
  const thrown: unknown = quietly(() => event.error);
  const isError = thrown instanceof Error || thrown instanceof DOMException;
  const isTold = (isError && detailsOf(thrown).length === 0) || thrown === null || thrown === undefined;
  const text = isTold ? event.message : `${isError ? "" : "Uncaught "}${preview(thrown)}`;
  const stack = isError && thrown.stack ? cut(thrown.stack, MAX_TEXT) : undefined;
  // The engine names code from `eval` so.
  const url = event.filename && event.filename !== "undefined" ? event.filename : location.href;
  const place = { url, line: event.lineno, column: event.colno };
  say({ type: "exception", level: "error", text: cut(text, MAX_TEXT), stack }, place);
}

function whyMuted(url: string): string {
  if (url.startsWith("file:")) return "in a local file: serve the folder over HTTP to see it";
  if (url.startsWith("about:") || origin === "null") return "in a `srcdoc` or sandboxed frame";
  return "for a script of another origin, unless its tag has `crossorigin`";
}

function onUnusable(element: Element): void {
  const { currentSrc, src, href } = element as Partial<HTMLImageElement & HTMLLinkElement>;
  const url = currentSrc || src || href;
  const need = needOf(element);
  // An empty address stands for the document's.
  const isNamed = typeof url === "string" && url && url !== document.baseURI.split("#")[0];
  if (!(isNamed || need === "module") || !faults.admits()) return;
  report({ about: "unusable", url: isNamed ? shortUrl(url) : shortUrl(location.href), need });
}

function needOf(element: Element): Need {
  if (element.hasAttribute("integrity")) return "integrity";
  return element.matches("script[type=module i]") ? "module" : "content";
}

function onViolation(event: SecurityPolicyViolationEvent): void {
  if (event.sourceFile.startsWith("user-script") || !faults.admits()) return;
  const isEnforced = event.disposition === "enforce";
  const verb = isEnforced ? "blocked" : "would block";
  const text = `Content Security Policy ${verb} ${shortUrl(event.blockedURI)} (${event.effectiveDirective})`;
  const place = {
    url: event.sourceFile || location.href,
    line: event.lineNumber,
    column: event.columnNumber,
  };
  say({ type: "csp", level: isEnforced ? "error" : "warn", text }, place);
}
