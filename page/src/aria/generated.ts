// The text that CSS generates in `::before` and `::after`.

import { matches } from "./native";
import { perPass } from "./pass";
import { flatChildren } from "./relations";
import { Aspect, aspectsOf, styleOf } from "./styles";

export type Pseudo = "::before" | "::after";

export interface Generated {
  /** What is drawn. */
  text: string;
  /** What the author gave after `/` to be spoken in its place. */
  alternative: string | undefined;
  style: CSSStyleDeclaration;
}

const TOKEN = /"((?:[^"\\]|\\.)*)"|([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|[^")])*)\)|\//gs;

export function generatedBy(element: Element, pseudo: Pseudo): Generated | undefined {
  if (!(aspectsOf(element) & Aspect.generated) || element instanceof SVGElement) return undefined;
  const style = getComputedStyle(element, pseudo);
  const computed = style.content;
  const content = computed === "none" || computed === "normal" ? rejectedContent(element, pseudo) : computed;
  if (!content || style.display === "none") return undefined;
  const sides = [""];
  for (const [token, string, call, args = ""] of content.matchAll(TOKEN)) {
    if (token === "/") sides.push("");
    else if (string !== undefined) sides[sides.length - 1] += unescaped(string);
    else if (call === "attr") sides[sides.length - 1] += element.getAttribute(args.trim()) ?? "";
    else if (call === "counter" || call === "counters") {
      const [name = "", separator = ""] = args.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((arg) => arg.trim());
      const values = countersAt(pseudo).get(element)?.get(name) ?? [0];
      sides[sides.length - 1] +=
        call === "counter" ? String(values.at(-1)) : values.join(unescaped(separator.slice(1, -1)));
    }
  }
  return { text: sides[0] ?? "", alternative: sides[1], style };
}

function unescaped(string: string): string {
  return string.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, hex: string | undefined, character: string) =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : character,
  );
}

// WebKit rejects a `content` whose alternative text uses a counter, which CSS allows. Where the source is at
// hand, in a <style>, we parse a copy in which such declarations are custom properties.

const COUNTER_IN_ALTERNATIVE = /(?<![\w-])content(?=\s*:[^;{}/]*\/[^;{}]*counters?\()/g;
const rejectedBySheet = new WeakMap<CSSStyleSheet, CSSStyleRule[]>();

function rejectedRules(sheet: CSSStyleSheet): CSSStyleRule[] {
  let rules = rejectedBySheet.get(sheet);
  if (!rules) {
    const source = sheet.ownerNode?.textContent ?? "";
    const copy = new CSSStyleSheet();
    if (source.includes("counter")) copy.replaceSync(source.replace(COUNTER_IN_ALTERNATIVE, "--content"));
    rules = [...copy.cssRules].filter(
      (rule): rule is CSSStyleRule =>
        rule instanceof CSSStyleRule && rule.style.getPropertyValue("--content").includes("counter"),
    );
    rejectedBySheet.set(sheet, rules);
  }
  return rules;
}

const rejectedFor = perPass((pseudo: Pseudo) =>
  [...document.styleSheets].flatMap(rejectedRules).flatMap((rule) =>
    rule.selectorText
      .split(/,(?![^(]*\))/)
      .filter((selector) => selector.endsWith(pseudo))
      .map((selector) => ({
        selector: selector.slice(0, -pseudo.length).replace(/(^|[\s>+~])$/, "$1*"),
        content: rule.style.getPropertyValue("--content"),
      })),
  ),
);

function rejectedContent(element: Element, pseudo: Pseudo): string | undefined {
  return rejectedFor(pseudo).findLast(({ selector }) => matches(element, selector))?.content;
}

// No API gives a counter's value, so we count as CSS Lists does.

type Counters = Map<string, number[]>;

const countersAt = perPass((pseudo: Pseudo) => countAll(document)[pseudo]);

const countAll = perPass((page: Document) => {
  const found = { "::before": new Map<Element, Counters>(), "::after": new Map<Element, Counters>() };
  const live = new Map<string, { value: number; depth: number }[]>();
  const apply = (style: CSSStyleDeclaration, depth: number): void => {
    for (const property of ["counter-reset", "counter-increment", "counter-set"]) {
      for (const [, name = "", number] of style.getPropertyValue(property).matchAll(/(\S+) (-?\d+)/g)) {
        const nested = live.get(name) ?? [];
        live.set(name, nested);
        let counter = nested.at(-1);
        if (!counter || (property === "counter-reset" && counter.depth < depth)) {
          counter = { value: 0, depth };
          nested.push(counter);
        }
        counter.value = Number(number) + (property === "counter-increment" ? counter.value : 0);
      }
    }
  };
  const visitPseudo = (element: Element, pseudo: Pseudo, depth: number): void => {
    if (!(aspectsOf(element) & Aspect.generated)) return;
    const style = getComputedStyle(element, pseudo);
    const content = style.content === "none" ? rejectedContent(element, pseudo) : style.content;
    if (!content) return;
    apply(style, depth);
    if (!content.includes("counter")) return;
    found[pseudo].set(element, new Map([...live].map(([name, all]) => [name, all.map((one) => one.value)])));
  };
  const visit = (element: Element, depth: number): void => {
    const style = styleOf(element);
    if (style.display === "none") return;
    apply(style, depth);
    visitPseudo(element, "::before", depth + 1);
    for (const child of flatChildren(element)) if (child instanceof Element) visit(child, depth + 1);
    visitPseudo(element, "::after", depth + 1);
    for (const [name, nested] of live) {
      if ((nested.at(-1)?.depth ?? 0) > depth) nested.pop();
      if (nested.length === 0) live.delete(name);
    }
  };
  visit(page.documentElement, 0);
  return found;
});
