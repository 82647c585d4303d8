// Records the row that a control is shown in, and checks it later. Lists hand their nodes from one item to another,
// so the same Delete button may come to delete something else.

import { matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { flatClosest } from "../dom";
import { type Kind, lineageOf, placeOf, textsOf } from "./place";
import { isStillSet, settingOf } from "./setting";
import { isWordy, TICKING, textsIn } from "./texts";
import { DIALOGS } from "./titles";

const NEIGHBOURS = 20;

/** A number that says what it counts. A bare one may be the record's own, as may a day or a house number. */
const COUNT =
  /\(\d+\)$|^\d+[%+]$|^\p{L}+s: ?\d+$|^\d[\d,.]*[kKM]? (\p{Ll}[\p{Ll}\d ]*|(?!Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\p{L}+)$/u;
const MONEY = /\p{Sc}|\d[.,]\d\d\b|\b(USD|EUR|GBP)\b/u;

/** The index of the first words that the rows nearby lack, or -1. */
const anchorOf = perPass((holder: Element): number => {
  const others: string[][] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let row = holder[step], left = NEIGHBOURS; row && left > 0; row = row[step], left--)
      others.push(textsIn(row));
  }
  return textsIn(holder).findIndex((text) => isWordy(text) && !others.some((texts) => texts.includes(text)));
});

/**
 * `setting kind levels anchor`, then a line for each text. For an element that stands by itself, its setting alone.
 * A card that is not marked up as a row takes a search of the whole page.
 */
export function rowOf(element: Element, maySearch = true): string {
  const [kind, holder] = placeOf(element, maySearch) ?? [];
  const texts = kind && holder ? textsOf(kind, holder) : [];
  if (!holder || texts.length === 0) return settingOf(element);
  const anchor = kind === "in" ? anchorOf(holder) : -1;
  const setting = settingOf(element, kind === "title" ? undefined : holder);
  return [`${setting} ${kind} ${lineageOf(element).indexOf(holder)} ${anchor}`, ...texts].join("\n");
}

/** The element as its own row, for one that has nothing but its text to be known by. */
export function ownWordsOf(element: Element): string {
  const texts = textsIn(element);
  return texts.length > 0 ? [` in 0 ${anchorOf(element)}`, ...texts].join("\n") : "";
}

function parse(row: string, element: Element) {
  const [head = "", ...texts] = row.split("\n");
  const [setting = "", kind, levels, anchor] = head.split(" ");
  return {
    setting,
    kind: kind as Kind,
    holder: lineageOf(element)[Number(levels)],
    anchor: Number(anchor),
    texts,
  };
}

/** The rows that we have acted in, with how their surroundings stood. */
const actedIn = new WeakMap<Element, string>();

function surroundingsOf({ parentElement, previousElementSibling, nextElementSibling }: Element): string {
  const beside = [previousElementSibling, nextElementSibling].flatMap((row) => (row ? textsIn(row) : []));
  return [parentElement?.childElementCount, ...beside.filter((text) => !TICKING.test(text))].join("\n");
}

export function noteActionIn(row: string, element: Element): void {
  const { kind, holder } = parse(row, element);
  if (holder && (kind === "in" || kind === "title")) actedIn.set(holder, surroundingsOf(holder));
  const dialog = flatClosest(element, (above) => matches(above, DIALOGS));
  if (dialog) actedIn.set(dialog, "");
}

/** "1 like" and "1,200 likes" are the same. */
function withoutNumbers(text: string): string {
  return text.replace(/\d[\d,.]*[kKM]?|s\b/g, "");
}

/** Whether titles differ only as "Count: 1" and "Count: 2" do, or in the sums of a dialog that asks nothing. */
function isRecounted(was: string[], now: string[], holder: Element): boolean {
  const bare = (text: string, at: number) =>
    at === was.length - 1 && matches(holder, DIALOGS) && !text.includes("?")
      ? withoutNumbers(text)
      : text.replace(/: *-?[\d.,]+$/, "");
  return was.map(bare).join() === now.map(bare).join();
}

/**
 * Whether the element is in the row that was shown. While the row keeps the words that set it apart, it may gain
 * text, and its counts and ages may tick. What our own action changes in it is no news either.
 */
export function isInRow(row: string, element: Element): boolean {
  if (!row) return true;
  const { setting, kind, holder, anchor, texts: was } = parse(row, element);
  if (!isStillSet(setting, holder)) return false;
  if (was.length === 0) return true;
  const isSame = (now: string[]) => now.join("").replaceAll(" ", "") === was.join("").replaceAll(" ", "");
  if (holder && isSame(textsOf(kind, holder))) return true;
  if (holder && kind === "title" && actedIn.has(holder) && isRecounted(was, textsOf(kind, holder), holder))
    return true;
  if (holder && anchor >= 0) {
    const surroundings = surroundingsOf(holder);
    const isOurs = actedIn.get(holder) === surroundings;
    const mayBecome = (text: string, at: number, now: string) =>
      text === now ||
      (TICKING.test(text) && TICKING.test(now)) ||
      (at > anchor &&
        withoutNumbers(text) === withoutNumbers(now) &&
        (isOurs || (COUNT.test(text) && !MONEY.test(text))));
    const kept = isOurs && surroundings.includes("\n") ? was.slice(0, anchor + 1) : was;
    const found = textsIn(holder).reduce(
      (at, now) => at + Number(at < kept.length && mayBecome(kept[at] as string, at, now)),
      0,
    );
    if (found === kept.length) return true;
  }
  // The page may have wrapped or unwrapped it.
  return isSame(parse(rowOf(element), element).texts);
}
