// Connects copy, cut and paste to the session's own clipboard. The engine's keeps nothing.

import { notify } from "./channel";
import { focusedElement } from "./dom";
import { listen } from "./listeners";

const MAX_LENGTH = 10_000_000;

let keyIsLatestInput = false;

export function keepCopy(text: string): void {
  notify({ kind: "copied", text: text.length > MAX_LENGTH ? "" : text });
}

function selectedText(): string {
  const field = focusedElement();
  return field instanceof HTMLInputElement && field.type === "password" ? "" : String(getSelection() ?? "");
}

function onCopy(event: ClipboardEvent): void {
  const selected = selectedText();
  if (selected) keepCopy(selected);
  // The page's handlers may put something else in its place, and may stop the event anywhere on its path.
  const ended = new AbortController();
  const look = (heard: Event) => {
    const replacement =
      heard === event && event.defaultPrevented && event.clipboardData?.getData("text/plain");
    if (replacement) keepCopy(replacement);
  };
  for (const node of event.composedPath()) node.addEventListener(event.type, look, { signal: ended.signal });
  setTimeout(() => ended.abort());
}

listen("copy", onCopy);
listen("cut", onCopy);
listen("keydown", () => {
  keyIsLatestInput = true;
});
listen("pointerdown", () => {
  keyIsLatestInput = false;
});
listen("paste", (event) => {
  event.stopImmediatePropagation();
  event.preventDefault();
  // A middle click pastes the primary selection, which a session does not have.
  if (keyIsLatestInput) notify({ kind: "paste" });
});

/** False if the page takes the text for itself. */
export function offerPaste(target: EventTarget, text: string): boolean {
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", {
    clipboardData,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  return target.dispatchEvent(event);
}

function paste({ text }: { text: string }): void {
  if (offerPaste(focusedElement() ?? document, text) && text) document.execCommand("insertText", false, text);
}

export const clipboardMethods = { paste };
