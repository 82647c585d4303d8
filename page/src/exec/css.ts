// The CSS commands.

import { matches } from "../aria/native";
import { member } from "../debug/element";
import { AgentError } from "../errors";
import { resolve } from "../locate";
import { cutTo, listReply, MAX_TEXT, type OnElement, type Reply, textReply } from "./reply";
import { withoutOutline } from "./selection";

const MAX_RULES = 200;
const MAX_RULE_TEXT = 2000;
const USUAL_STYLES =
  `display position visibility opacity z-index overflow box-sizing width height top right bottom left
  margin padding border border-radius color background-color background-image font-family font-size font-weight
  line-height text-align flex-direction justify-content align-items gap transform cursor pointer-events`.split(
    /\s+/,
  );

/** A property as CSS spells it, from that or from `backgroundColor`. */
function cssName(given: string): string {
  const name = given.trim();
  if (name.startsWith("--")) return name;
  const spellings = [name.toLowerCase(), name.replace(/[A-Z]|^(?=webkit)/g, "-$&").toLowerCase()];
  const known = spellings.find((spelling) => CSS.supports(spelling, "inherit"));
  if (!known) throw new AgentError("INVALID_ARGS", `${JSON.stringify(given)} is not a CSS property`);
  return known;
}

export function computed(element: Element, names: string[]): Record<string, string> {
  const style = getComputedStyle(element);
  const entry = (name: string) => [name, cutTo(style.getPropertyValue(cssName(name)), MAX_RULE_TEXT)];
  return withoutOutline(() => Object.fromEntries(names.map(entry)));
}

/** Sets all of them or none. */
function setStyle({ target, styles }: OnElement & { styles: Record<string, string | number | null> }): Reply {
  const element = resolve(target);
  const declarations = Object.entries(styles).map(([given, text]) => {
    const [, value = "", important] =
      /^(.*?)\s*(!\s*important)?\s*;?$/is.exec(String(text ?? "").trim()) ?? [];
    const name = cssName(given);
    if (value && !CSS.supports(name, value))
      throw new AgentError("INVALID_ARGS", `${JSON.stringify(value)} is not a value of ${name}`);
    return [name, value, important ? "important" : ""] as const;
  });
  const style: CSSStyleDeclaration =
    element instanceof HTMLElement
      ? Reflect.get(HTMLElement.prototype, "style", element)
      : (element as SVGElement).style;
  for (const declaration of declarations) style.setProperty(...declaration);
  return { result: computed(element, Object.keys(styles)) };
}

function sheetsOf(root: Document | ShadowRoot): CSSStyleSheet[] {
  // Some versions of the engine list adopted sheets among the others.
  return [...new Set([...root.styleSheets, ...root.adoptedStyleSheets])];
}

/** Nothing for a sheet of another origin. */
function rulesOf(sheet: CSSStyleSheet): CSSRule[] | undefined {
  try {
    return [...sheet.cssRules];
  } catch {
    return undefined;
  }
}

function selects(selector: string, element: Element): boolean {
  try {
    return matches(element, selector);
  } catch {
    return false;
  }
}

function isInForce(holder: CSSRule | CSSStyleSheet): boolean {
  if (holder instanceof CSSSupportsRule) return CSS.supports(holder.conditionText);
  const { media, disabled } = holder as Partial<CSSStyleSheet>;
  return !disabled && (!media?.mediaText || matchMedia(media.mediaText).matches);
}

function isInScope({ start, end }: CSSScopeRule, element: Element): boolean {
  const isWithin = (roots: string) => selects(`${roots}, ${roots} *`, element);
  return (!start || isWithin(`:is(${start})`)) && !(end && isWithin(`:is(${start ?? "*"}) :is(${end})`));
}

/** No script can tell whether a container query holds. */
function containerOf({ parentRule }: CSSRule): { only_if?: string } {
  if (parentRule instanceof CSSContainerRule) return { only_if: `@container ${parentRule.conditionText}` };
  return parentRule ? containerOf(parentRule) : {};
}

function getMatchedRules({ target }: OnElement): Reply {
  const element = resolve(target);
  const found: { selector: string; cssText: string; source: string; only_if?: string }[] = [];
  const unreadable: string[] = [];
  const visitSheet = (sheet: CSSStyleSheet) => {
    const rules = rulesOf(sheet);
    if (!rules) unreadable.push(sheet.href ?? "");
    else if (isInForce(sheet)) for (const rule of rules) visit(rule, sheet.href ?? "inline", ":root");
  };
  const visit = (rule: CSSRule, source: string, outer: string) => {
    if (!isInForce(rule) || (rule instanceof CSSScopeRule && !isInScope(rule, element))) return;
    if (rule instanceof CSSImportRule && rule.styleSheet) visitSheet(rule.styleSheet);
    const selector = rule instanceof CSSStyleRule ? rule.selectorText : undefined;
    // In a nested rule, `&` stands for the rule around it.
    const whole =
      selector?.replace(/\\.|"[^"]*"|&/g, (part) => (part === "&" ? `:is(${outer})` : part)) ?? outer;
    if (selector && selects(whole, element))
      found.push({ selector, cssText: cutTo(rule.cssText, MAX_RULE_TEXT), source, ...containerOf(rule) });
    for (const inner of (rule as CSSGroupingRule).cssRules ?? [])
      visit(inner, source, rule instanceof CSSScopeRule ? (rule.start ?? outer) : whole);
  };
  sheetsOf(member(element, "getRootNode")() as Document | ShadowRoot).forEach(visitSheet);
  const own = member(element, "getAttribute")("style");
  if (own) found.push({ selector: "element.style", cssText: cutTo(own, MAX_RULE_TEXT), source: "attribute" });
  const reply = listReply(found, MAX_RULES, (rule) => rule);
  const skipped = unreadable.length > 0 && `sheets of other origins cannot be read: ${unreadable.join(" ")}`;
  return skipped ? { ...reply, note: reply.note ? `${reply.note}; ${skipped}` : skipped } : reply;
}

function getStyleSheetText({ index }: { index: number }): Reply {
  const sheets = sheetsOf(document);
  const sheet = sheets[index];
  if (!sheet)
    throw new AgentError("INVALID_ARGS", `there are ${sheets.length} style sheets, so none at ${index}`);
  const rules = rulesOf(sheet);
  if (!rules) throw new AgentError("ACTION_FAILED", `${sheet.href} is of another origin, and cannot be read`);
  return textReply(rules.map((rule) => rule.cssText).join("\n"), MAX_TEXT);
}

export const cssMethods = {
  "CSS.getComputedStyle": ({ target, properties }: OnElement & { properties?: string[] }): Reply => ({
    result: computed(resolve(target), properties?.length ? properties : USUAL_STYLES),
  }),
  "CSS.getMatchedRules": getMatchedRules,
  "CSS.setStyle": setStyle,
  "CSS.listStyleSheets": () =>
    listReply([...sheetsOf(document).entries()], MAX_RULES, ([index, sheet]) => ({
      index,
      href: sheet.href,
      rules: rulesOf(sheet)?.length ?? null,
    })),
  "CSS.getStyleSheetText": getStyleSheetText,
};
