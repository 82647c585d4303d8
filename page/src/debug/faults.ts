// What the engine itself tells a document about its faults: exceptions, unusable resources and policy violations.

import { listen } from "../listeners";
import { cut, quietly } from "../probe/builtins";
import { preview } from "../probe/preview";
import { type Need, report, say, shortUrl, throttleOf } from "./report";

const MAX_TEXT = 8000;
const MUTED =
  "Script error in a script from another origin. The engine gives its message only if its tag has `crossorigin`.";

const faults = throttleOf("page errors");

listen("error", (event: Event) => {
  if (event instanceof ErrorEvent) onException(event);
  else if (event.target instanceof Element) onUnusable(event.target);
});
listen("securitypolicyviolation", onViolation);

function onException(event: ErrorEvent): void {
  if (!faults.admits()) return;
  const thrown: unknown = quietly(() => event.error);
  const isError = thrown instanceof Error || thrown instanceof DOMException;
  const message = event.message === "Script error." && !event.filename ? MUTED : event.message;
  const text = isError || thrown === null || thrown === undefined ? message : `Uncaught ${preview(thrown)}`;
  const stack = isError && thrown.stack ? cut(thrown.stack, MAX_TEXT) : undefined;
  const place = { url: event.filename || location.href, line: event.lineno, column: event.colno };
  say({ type: "exception", level: "error", text: cut(text, MAX_TEXT), stack }, place);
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
