// Readies a target for keys that type text.

import { roleOf } from "../aria/role";
import { flatClosest, flatContains, focusedElement } from "../dom";
import { AgentError } from "../errors";
import { checksBeforeFocus, FILLING, isPicker, isTextControl, namedPart, takesText } from "./fields";
import { focus, hasFocus, takesFocus } from "./keyboard";
import { editable, preflight } from "./preflight";
import { type Aimed, currentSubject, hold, MET, setGoal, turnTo } from "./subject";
import { limitUndoHistory } from "./sweep";
import { canonical, expectText, judgeText, textOf, watchForEcho } from "./text-verdict";

/** At the end, or at the first blank of a mask. */
function placeCaret(element: Element): void {
  const blank = element instanceof HTMLInputElement ? element.value.search(/__[\W_]*$/) : -1;
  if (blank >= 0 && (element as HTMLInputElement).selectionStart !== null) {
    (element as HTMLInputElement).setSelectionRange(blank, blank);
  } else {
    getSelection()?.modify("move", "forward", "documentboundary");
  }
}

/** In a text of several lines a tab is a character. The engine would take the rest to another field. */
function keepTabsIn(field: Element): void {
  const typing = currentSubject();
  const insertTab = (event: KeyboardEvent) => {
    if (currentSubject() !== typing) return removeEventListener("keydown", insertTab);
    if (event.key !== "Tab" || event.defaultPrevented || !hasFocus(field)) return;
    event.preventDefault();
    document.execCommand("insertText", false, "\t");
  };
  // After the page's own listeners, which may indent.
  addEventListener("keydown", insertTab);
}

/** For what holds no text, such as a canvas or a list. */
function prepareKeys(request: Aimed): "other" {
  focus({ ...request, forKeys: true });
  const unread = { verdict: "unknown", note: "it got the keys, but holds no text to read back" } as const;
  setGoal(currentSubject().element, () => unread, false);
  return "other";
}

/** A click on a grid's cell may have opened a field in it. */
export function prepareTypingInCell({ text }: { text: string }): Typing {
  const field = focusedElement();
  if (!field || !takesText(field) || !flatContains(currentSubject().element, field)) return prepareKeys({});
  turnTo(field);
  return prepareTyping({ text });
}

type Typing = "text" | "picker" | "cell" | "fields" | "other";

/** Focuses the target with the caret where typing goes on. Says whether the text can be read back. */
export function prepareTyping(request: Aimed & { text: string }): Typing {
  const { text, force } = request;
  let element: Element;
  try {
    element = hold(request, { ...FILLING, fits: (it) => takesText(it) || isPicker(it) });
  } catch (error) {
    if (!(error instanceof AgentError && error.code === "ACTION_NOT_SUPPORTED")) throw error;
    element = hold(request);
    // Keys would press a button or tick a box.
    if (/^(button|link|checkbox|radio|switch)$/.test(roleOf(element))) throw error;
    const cell = flatClosest(element, (it) => roleOf(it) === "gridcell");
    if (!cell || hasFocus(cell)) return prepareKeys(request);
    turnTo(cell);
    return "cell";
  }
  if (isPicker(element)) return "picker";
  limitUndoHistory();
  const hadCaret = hasFocus(element) && getSelection()?.type !== "None";
  preflight(element, [...checksBeforeFocus(element, force), takesFocus, editable]);
  const part = namedPart();
  const isCaretThere = hadCaret && (!part || part.contains(getSelection()?.focusNode ?? null));
  if (!isCaretThere && part) getSelection()?.collapse(part, part.childNodes.length);
  else if (!isCaretThere) placeCaret(element);
  if (element instanceof HTMLInputElement && /[\t\r\n]/.test(text))
    return /\t|[\r\n][^\r\n]/.test(text) ? "fields" : "other";
  if (text.includes("\t")) keepTabsIn(element);
  const before = textOf(element);
  if (isTextControl(element)) {
    const [start, end] = [element.selectionStart ?? before.length, element.selectionEnd ?? before.length];
    expectText(element, before.slice(0, start) + text + before.slice(end), text);
  } else {
    const count = (within: string) => canonical(element, within).split(canonical(element, text)).length;
    const isEchoed = watchForEcho(element, text);
    const kept = count(before) - count(String(getSelection())) + 1;
    setGoal(
      element,
      (it) => (count(textOf(it)) > kept ? MET : judgeText(it, before, before + text, isEchoed)),
      false,
    );
  }
  return "text";
}
