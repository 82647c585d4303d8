// Reading computed styles is most of the cost of a walk, and few elements have any that matter to it. An index
// of the style sheets tells which aspects a rule *could* set on an element; the others need no reading. Like the
// engine's own rule hash it looks at a selector's last compound only, so it errs on the side of "could".

import { isHandled } from "../handled";
import { perPass } from "./pass";
import { ERROR_WORD, words } from "./text";

/** Groups of CSS properties, as bits. */
export const Aspect = {
  display: 1,
  visibility: 2,
  fade: 4,
  place: 8,
  clip: 16,
  overflow: 32,
  cursor: 64,
  ink: 128,
  background: 256,
  flow: 512,
  generated: 1024,
  /** In place of `ink`, for a colour that is sure to show on a pale background, or a size that is not small. */
  darkInk: 2048,
  /** In place of `background`, for one that is pale or clear. */
  paleBackground: 4096,
  /** In place of `flow`, for white space that collapses. */
  collapse: 8192,
  /** Not a style: the element has attributes other than `class`, or a listener for presses. */
  attributes: 16384,
  /** Not a style: sheets that the index has not read may reach the element's children. */
  shadow: 32768,
  /** Not a style: its class may name an error or a warning. */
  message: 65536,
  /** Not a style: its tag is not one of those, such as `span`, that add nothing to their text. */
  meaning: 131072,
  /** Not a style: its tag is not known to be inline. */
  block: 262144,
  /** Some descendant has `darkInk` or `paleBackground`. */
  holdsMildInk: 524288,
  /** Some descendant has `collapse`. */
  holdsCollapse: 1048576,
  /** Some descendant has any other aspect, so the content is more than text. */
  holdsMore: 2097152,
  /** A margin or padding at its side, or a place above the line. */
  gap: 4194304,
  strike: 8388608,
} as const;
const EVERY = 16777215;
const EVERY_OWN = EVERY & ~Aspect.shadow;

/** A dark ink has a channel below this. */
export const DARK = 190;
/** A pale background has no channel below this. */
export const PALE = 204;

const DARK_KEYWORD =
  /^(inherit|black|navy|blue|green|red|gr[ae]y|maroon|purple|teal|olive|brown|dark[a-z]+)$/;
const PALE_KEYWORD = /^(transparent|initial|white|whitesmoke|ghostwhite|aliceblue|ivory|snow|lightyellow)$/;
const LEGIBLE_SIZE =
  /^(inherit|small|medium|(x+-)?large|larger|([89]|[1-9]\d+)(\.\d+)?(px|pt)|(0?\.[89]|[1-9])[\d.]*r?em|([89]\d|\d{3})[\d.]*%)$/;

function darkestChannel(color: string): number {
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1).map(Number);
  return channels ? Math.min(...channels) : Number.NaN;
}

/** The aspect that a declaration has, given its value: a milder one where the value allows. */
function tempered(aspect: number, property: string, value: string): number {
  switch (property) {
    case "color":
      return DARK_KEYWORD.test(value) || darkestChannel(value) < DARK ? Aspect.darkInk : aspect;
    case "font-size":
      return LEGIBLE_SIZE.test(value) ? Aspect.darkInk : aspect;
    case "background-color":
      return PALE_KEYWORD.test(value) || darkestChannel(value) >= PALE ? Aspect.paleBackground : aspect;
    case "background-image":
      return value === "none" || value === "initial" ? Aspect.paleBackground : aspect;
    case "margin-left":
    case "margin-right":
    case "padding-left":
    case "padding-right":
      return /^[0-3]px$/.test(value) ? 0 : aspect;
    case "text-decoration":
    case "text-decoration-line":
      return /^(none|underline)\b/.test(value) ? 0 : aspect;
    case "vertical-align":
      return /^(baseline|middle)$/.test(value) ? 0 : aspect;
    case "white-space-collapse":
      return value === "collapse" ? Aspect.collapse : aspect;
    default:
      return aspect;
  }
}

const PROPERTIES: [RegExp, number][] = [
  [/^all$/, EVERY_OWN],
  [/^position$/, Aspect.display | Aspect.place],
  [/^(display|float)$/, Aspect.display],
  [/^visibility$/, Aspect.visibility],
  [/^(opacity|filter)$/, Aspect.fade],
  [/^(transform|translate|scale|rotate|zoom|text-indent|z-index|backface-visibility)$/, Aspect.place],
  [/^clip(-path)?$/, Aspect.clip],
  [/^(overflow(-[xy]|-block|-inline)?|contain|content-visibility)$/, Aspect.overflow],
  [/^((margin|padding)-(left|right|inline-)|vertical-align)/, Aspect.gap],
  [/^text-decoration(-line)?$/, Aspect.strike],
  [/^cursor$/, Aspect.cursor],
  [/^(color|font|font-size|-webkit-text-fill-color|-webkit-text-security)$/, Aspect.ink],
  [/^background-(color|image)$/, Aspect.background],
  [/^(white-space|text-transform)/, Aspect.flow],
];

const INLINE_TAGS = words(
  "span a b i u s em strong code abbr cite dfn kbd samp var time label del ins bdi img",
);
const MERE_TEXT_TAGS = words("span b i u em strong code");
const BLOCK_TAGS = words(`
  div p ul ol li dl dt dd h1 h2 h3 h4 h5 h6 section article aside nav main header footer blockquote figure form
  tr td th thead tbody`);
/** What the engine's own sheet may set on any other HTML element. */
const BUILT_IN = Aspect.display | Aspect.ink | Aspect.background | Aspect.flow;
const SPECIAL_TAGS = words("html dialog marquee slot");
const STYLING_ATTRIBUTES = words("hidden popover bgcolor background align");

const aspectOfProperty = remembered(
  (property) => PROPERTIES.find(([pattern]) => pattern.test(property))?.[1] ?? 0,
);

function aspectsDeclared(style: CSSStyleDeclaration): number {
  let aspects = 0;
  for (let at = style.length - 1; at >= 0; at--) {
    const property = style.item(at);
    const aspect = aspectOfProperty(property);
    if (aspect !== 0) aspects |= tempered(aspect, property, style.getPropertyValue(property));
    // Only a negative or a huge margin takes an element out of sight. One set through `var()` reads as empty.
    if (property.startsWith("margin") && /^$|-|\d{4}/.test(style.getPropertyValue(property))) {
      aspects |= Aspect.place;
    }
  }
  return aspects;
}

/** For each selector in a list, something that an element must have to match: `#id`, `.class`, `tag`, `[name` or `*`. */
const keysOf = remembered((selectors) => {
  let plain = selectors
    .replace(/\\(?:[\da-f]{1,6} ?|.)|"(?:[^"\\]|\\.)*"/gi, (found) => (found[0] === '"' ? "" : "\0"))
    .replace(/(\[[\w-]*)[^\]]*\]/g, "$1]")
    .toLowerCase();
  for (let before = ""; before !== plain; ) {
    before = plain;
    plain = plain.replace(/\([^()]*\)/g, "");
  }
  return plain.split(",").map((selector) => {
    const last = selector.slice(selector.search(/[^ >+~]*$/));
    const key =
      /[#.][^#.:[&]+/.exec(last) ?? /^[a-z][\w-]*(?![^:[])/.exec(last) ?? /\[[\w-]+(?=\])/.exec(last);
    if (!key) return last.startsWith(":root") ? "html" : "*";
    return key[0].includes("\0") ? `${key[0][0]}\0` : key[0];
  });
});

/** The key under which `keysOf` files a class or id. Those that a selector has to escape share one. */
function keyOfName(sigil: string, name: string): string {
  return sigil + (/^-?\d|^-$|[^\w\u0080-\uffff-]/.test(name) ? "\0" : name.toLowerCase());
}

const MILD_INK = Aspect.darkInk | Aspect.paleBackground | Aspect.holdsMildInk;
const COLLAPSE = Aspect.collapse | Aspect.holdsCollapse;
const MILD = MILD_INK | COLLAPSE;
const MOST_SEARCHES = 60;
/** Elements, on a slow machine. Making the index cannot be cut short. */
const INDEXED_IN_A_MS = 200;
/** Deeper elements go unindexed, which spares the stack. */
const MOST_LEVELS = 3000;
const COMMON_KEYS = words("* span div a p li td tr code");
const isCommon = perPass(
  (key: string) => COMMON_KEYS.has(key) && document.getElementsByTagName(key).item(300) !== null,
);

class StyleIndex {
  private readonly byKey = new Map<string, number>();
  private readonly matched = new Map<Element, number>();
  private searches = 0;

  /** Past this many rules, asking each element is cheaper than reading on. */
  constructor(private rulesLeft: number) {}

  /** False when the sheets cannot all be read. */
  read(): boolean {
    try {
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      if (!sheets.every((sheet) => this.addRules(sheet.cssRules))) return false;
    } catch {
      return false; // A sheet from another origin.
    }
    for (const { effect } of document.getAnimations()) {
      if (effect instanceof KeyframeEffect && effect.target) this.addTo(effect.target, EVERY_OWN);
    }
    return true;
  }

  private addRules(rules: CSSRuleList, isTopLevel = true): boolean {
    this.rulesLeft -= rules.length;
    if (this.rulesLeft < 0) return false;
    for (const rule of rules) {
      if (rule instanceof CSSKeyframesRule || rule instanceof CSSFontFaceRule) continue;
      const { style, selectorText = "*", cssRules } = rule as Partial<CSSStyleRule>;
      if (style) this.addRule(selectorText, style, isTopLevel);
      const nested = rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : cssRules;
      // Inside a style rule or a scope, selectors are relative.
      const staysTopLevel = isTopLevel && !style && !(rule instanceof CSSScopeRule);
      if (nested?.length && !this.addRules(nested, staysTopLevel)) return false;
    }
    return true;
  }

  private addRule(selectors: string, style: CSSStyleDeclaration, isTopLevel: boolean): void {
    let aspects = aspectsDeclared(style);
    // Any of these counts: the engine may have rejected the `content` that came with a counter.
    if (style.content || style.counterSet || style.counterIncrement) aspects |= Aspect.generated;
    if (aspects === 0) return;
    const keys = keysOf(selectors);
    if (isTopLevel && aspects & ~MILD && keys.some(isCommon) && this.addMatches(selectors, aspects)) return;
    for (const key of keys) this.byKey.set(key, this.under(key) | aspects);
  }

  /** Files the aspects under the very elements that match, where a key such as `span` would be too coarse. */
  private addMatches(selectors: string, aspects: number): boolean {
    const origins = selectors.replace(/(^|[ >+~])(?=::)/g, "$1*").replace(/::(before|after)\b/g, "");
    if (origins.includes("::") || ++this.searches > MOST_SEARCHES) return false;
    for (const element of document.querySelectorAll(origins)) this.addTo(element, aspects);
    return true;
  }

  private addTo(element: Element, aspects: number): void {
    this.matched.set(element, (this.matched.get(element) ?? 0) | aspects);
  }

  private under(key: string): number {
    return this.byKey.get(key) ?? 0;
  }

  private readonly ofClasses = remembered((list) =>
    list
      .split(/[\t\n\f\r ]+/)
      .reduce(
        (all, name) => all | this.under(keyOfName(".", name)),
        this.under("[class") | (ERROR_WORD.test(list) ? Aspect.message : 0),
      ),
  );

  private readonly ofTag = remembered((tag) => {
    if (SPECIAL_TAGS.has(tag) || tag.includes("-")) return EVERY_OWN;
    const own = this.under("*") | this.under(tag) | (MERE_TEXT_TAGS.has(tag) ? 0 : Aspect.meaning);
    return INLINE_TAGS.has(tag) ? own : own | Aspect.block | (BLOCK_TAGS.has(tag) ? 0 : BUILT_IN);
  });

  private readonly ofAttribute = remembered((name) =>
    STYLING_ATTRIBUTES.has(name)
      ? EVERY_OWN
      : Aspect.attributes | this.under(`[${name}`) | (name === "href" ? Aspect.darkInk : 0),
  );

  /** Notes the aspects of an element and its descendants. One tight loop is several times quicker than asking as we walk. */
  tabulate(element: Element, table: Map<Element, number>, levels: number): number {
    // A drawing has many elements, and the index knows nothing of them.
    if (!(element instanceof HTMLElement)) return EVERY_OWN;
    // A shadow tree has sheets of its own, which also reach its host and the host's children.
    const isHost = element.shadowRoot !== null;
    let aspects = isHost || levels === 0 ? EVERY : this.lookUp(element) | (this.matched.get(element) ?? 0);
    for (let child = levels > 0 && element.firstElementChild; child; child = child.nextElementSibling) {
      aspects |= heldBy(this.tabulate(child, table, levels - 1));
      if (isHost) table.delete(child);
    }
    table.set(element, aspects);
    return aspects;
  }

  private lookUp(element: HTMLElement): number {
    let aspects = this.ofTag(element.localName) | (isHandled(element) ? Aspect.attributes : 0);
    for (const name of element.getAttributeNames()) {
      if (name === "class") aspects |= this.ofClasses(element.className);
      else {
        aspects |= this.ofAttribute(name);
        if (name === "id") aspects |= this.under(keyOfName("#", element.getAttribute("id") ?? ""));
        else if (name === "style")
          aspects |= aspectsDeclared(Reflect.get(HTMLElement.prototype, "style", element));
      }
    }
    // An empty element that takes room may have a closed shadow root.
    return aspects & ~MILD || element.hasChildNodes() || !element.offsetWidth
      ? aspects
      : aspects | Aspect.meaning;
  }
}

/** What an element's aspects add to its parent's. */
export function heldBy(aspects: number): number {
  return (
    (aspects & ~MILD ? Aspect.holdsMore : 0) |
    (aspects & MILD_INK ? Aspect.holdsMildInk : 0) |
    (aspects & COLLAPSE ? Aspect.holdsCollapse : 0)
  );
}

function remembered<T>(compute: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined) {
      answer = compute(key);
      answers.set(key, answer);
    }
    return answer;
  };
}

let table: Map<Element, number> | undefined;

/** Runs `read`, which is about to look at many elements, with the index in place where it pays. */
export function withStyleIndex<T>(read: () => T, budgetMs = Infinity): T {
  const count = document.getElementsByTagName("*").length;
  const index = new StyleIndex(count);
  if (document.documentElement && count < budgetMs * INDEXED_IN_A_MS && index.read()) {
    table = new Map();
    index.tabulate(document.documentElement, table, MOST_LEVELS);
  }
  try {
    return read();
  } finally {
    table = undefined;
  }
}

/** The aspects that may be set on this very element. The others are inherited, or have their usual value. */
export function aspectsOf(element: Element): number {
  return table?.get(element) ?? EVERY;
}

export const styleOf = perPass((element: Element) => getComputedStyle(element));

/** The computed `display`, or just "block" for a plain element of any block-level kind. */
export function displayOf(element: Element, aspects = aspectsOf(element), ofParent = EVERY): string {
  if (aspects & Aspect.display) return styleOf(element).display;
  if (aspects & Aspect.block) return "block";
  // The children of a flex or grid container are blocks.
  const parent = ofParent & Aspect.display ? element.parentElement : null;
  return parent && laysOutChildren(parent) ? styleOf(element).display : "inline";
}

const laysOutChildren = perPass(
  (element: Element) =>
    (aspectsOf(element) & Aspect.display) !== 0 && /flex|grid|box|contents/.test(styleOf(element).display),
);

/** Whether the element's content is inline text, with at most a mild aspect. */
export function holdsMereText(element: Element, aspects: number): boolean {
  return !(aspects & Aspect.holdsMore || (aspects & Aspect.display && laysOutChildren(element)));
}
