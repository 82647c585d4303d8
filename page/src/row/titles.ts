// The title of a card, section or dialog, without the numbers that come and go in it.

import { matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { BUTTONS, isWordy, TICKING, textsIn } from "./texts";

export const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
export const HEADINGS = "h2, h3, h4, h5, h6, [role=heading]";
const MOST_SENTENCES = 3;
/** As in "Inbox (3)", "Items: 3", "3 open tasks" and "3 Comments", but not in "12 Elm Street". */
const COUNTS = /\(\d+\)|(?<=s:) *\d+$|^\d+ (?=\p{Ll}|\p{L}+$)/gu;
const COUNTDOWN = /\b\d+ ?(s|secs?|seconds?|mins?|minutes?)\b|\b\d+:\d\d\b/g;
const PROGRESS = /\b\d[\d.,]* ?(%|[kKMG]i?B\b)|\b\d+ ?(of|\/) ?\d+\b/g;
/** In an element of its own. A record's number is longer, or has a sign before it. */
const BADGE = /^\d{1,2}\+?$/;

export const headingIn = perPass((holder: Element) => holder.querySelector(HEADINGS));

/** The texts in a holder, but for ages and the words in its `asides`. */
function statementsIn(holder: Element, asides: string): string[] {
  const labels = [...holder.querySelectorAll(asides)].flatMap(textsIn);
  return textsIn(holder).filter((text) => !TICKING.test(text) && !labels.includes(text));
}

export function wordsOf(heading: Element): string {
  const said = statementsIn(heading, `${BUTTONS}, small, sup, [class*=badge i]`);
  // An accordion's heading is all button.
  const pieces = said.some(isWordy) ? said : textsIn(heading).filter(isWordy).slice(0, 1);
  return withoutCounts(
    pieces.filter((text, at) => !BADGE.test(text) || pieces[at - 1]?.endsWith("#")).join(" "),
  );
}

export function withoutCounts(title: string): string {
  return title.replace(COUNTS, "").replace(COUNTDOWN, "").trim();
}

export function titleOf(holder: Element): string[] {
  const isDialog = matches(holder, DIALOGS);
  const heading = headingIn(holder) ?? (isDialog ? holder.querySelector("h1") : null);
  const title = heading ? wordsOf(heading) : withoutCounts(textsIn(holder).find(isWordy) ?? "");
  const lines = isDialog ? [heading ? title : "", subjectOf(holder, heading)] : [title];
  return lines.filter(Boolean);
}

/** A dialog's title is often the same for everything that it asks about. A form's other words come and go. */
function subjectOf(dialog: Element, heading: Element | null): string {
  const inHeading = heading ? textsIn(heading) : [];
  const said = statementsIn(dialog, BUTTONS).filter((text) => !inHeading.includes(text));
  const isForm = dialog.querySelector("input:not([type=checkbox]), select, textarea, [contenteditable]");
  let sentences = 0;
  const subject = isForm
    ? said.filter((text, at) => text.includes("?") || (!heading && at === 0)).slice(0, MOST_SENTENCES)
    : said.filter((text) => (isWordy(text) ? ++sentences : sentences) <= MOST_SENTENCES);
  return subject.join(" ").replace(COUNTDOWN, "").replace(PROGRESS, "");
}
