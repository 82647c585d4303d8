// MathML as one line of text. Read in order, its tokens would lose their fraction bars, roots and powers.

import { childrenOf } from "../aria/native";
import { styleOf } from "../aria/styles";
import { squeeze, words } from "../aria/text";
import { isAriaHidden, isPainted } from "../aria/visibility";

const LAYOUTS = "mfrac, msqrt, mroot, msup, msub, msubsup, mover, munder, munderover, mtable";
const UNDRAWN = words("annotation annotation-xml mphantom");
/** Longer runs are prose. That, and a token with a field in it, is left to the walk to judge. */
const LONGEST_TOKEN = 24;
const LONGEST_FORMULA = 2000;
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;

/** The formula that the element is, or that it draws: libraries set unseen MathML beside their drawing. */
export function formulaOf(element: Element): string | undefined {
  const math = element.localName === "math" ? element : unseenBeside(element);
  if (!math?.querySelector(LAYOUTS) || math.textContent.length > LONGEST_FORMULA) return undefined;
  const tokens = [...math.querySelectorAll("mi, mn, mo, ms, mtext")];
  const isProse = tokens.some((token) => token.textContent.length > LONGEST_TOKEN || token.firstElementChild);
  return isProse ? undefined : linear(math);
}

function unseenBeside(drawing: Element): Element | undefined {
  if (!isAriaHidden(drawing)) return undefined;
  const holdsUnseen = (it: Element | null) =>
    it?.firstElementChild?.localName === "math" && styleOf(it).position === "absolute";
  return (
    [drawing.previousElementSibling, drawing.nextElementSibling].find(holdsUnseen)?.firstElementChild ??
    undefined
  );
}

function linear(part: Element): string {
  const tag = part.localName;
  if (UNDRAWN.has(tag) || !isPainted(part)) return "";
  if (!part.firstElementChild) {
    const token = squeeze(part.textContent).replace(INVISIBLE_OPERATORS, "");
    return tag === "mtext" || tag === "mspace" || /^\p{L}{2}/u.test(token) ? ` ${token} ` : token;
  }
  const parts = childrenOf(part).map(linear);
  const [first, second, third] = parts.slice(0, 3).map(grouped);
  if (tag === "mfrac") return ` ${first}/${second} `;
  if (tag === "msqrt") return `√${grouped(parts.join(""))} `;
  if (tag === "mroot") return `${first}^(1/${second})`;
  if (tag === "msup" || tag === "mover") return `${first}^${second} `;
  if (tag === "msub" || tag === "munder") return `${first}_${second} `;
  if (tag === "msubsup" || tag === "munderover") return `${first}_${second}^${third} `;
  if (tag === "mtable") return `[${parts.join("; ")}]`;
  return parts.join(tag === "mtr" ? ", " : "");
}

function grouped(part: string): string {
  const text = squeeze(part);
  return /^([\d.]+|\p{L}+|.)$/u.test(text) ? text : `(${text})`;
}
