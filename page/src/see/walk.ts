// Walks the rendered tree and writes down what a person can see or use.

import { generatedBy, type Pseudo } from "../aria/generated";
import { nameOf } from "../aria/name";
import { matches } from "../aria/native";
import { flatChildren, labelsOf, ownedBy, ownerOf } from "../aria/relations";
import { roleOf } from "../aria/role";
import { inRowOrder, partsOfRow } from "../aria/rows";
import { Aspect, aspectsOf, displayOf, heldBy, holdsMereText, styleOf } from "../aria/styles";
import { isBlank, squeeze, transformed, words } from "../aria/text";
import { isAriaHidden, isRendered } from "../aria/visibility";
import { flatParent, focusedElement } from "../dom";
import { noteShadowRoot } from "../shadows";
import { standInFor } from "../stand-in";
import { type Context, contextAround, contextInside, contextOf } from "./context";
import { describe, shownName } from "./describe";
import { isStruck, runsUpwards } from "./drawn";
import { formulaOf } from "./formula";
import { Grid } from "./grid";
import { isRed } from "./ink";
import { CONTROLS, isMereShape, isMessage, isSpeck, type Kind, kindOf } from "./kinds";
import { cleaned, Lines } from "./lines";
import { addState, Mark, type SeenNode } from "./node";
import { listAreas, listOptions } from "./parts";
import { type Verdict, verdictOn } from "./sight";
import { closeNode, removeUnseen, type Unseen } from "./tidy";

export interface WalkOptions {
  /** Keep what Markdown needs: emphasis, addresses, and content that repeats a name. */
  reading: boolean;
  /** Leave out what is behind a modal, rather than mark it. */
  omitBehind: boolean;
  /** The `performance.now()` at which to stop. */
  deadline: number;
}

const MOST_NODES = 1_000_000;
/** Tags that give a node, or change their content, only when an attribute or a style says so. */
const PLAIN_TAGS = words("span div p b i u em strong code small dt dl tbody thead section");
/** Elements whose children are not drawn as such. */
const CHILDLESS = words("input textarea select img iframe frame progress meter canvas video audio embed hr");
const NEVER_DRAWN = words(`
  head script style template noscript title desc metadata defs symbol clipPath mask marker pattern datalist`);
const MARKS = new Map<string, number>([
  ...["code", "kbd", "samp", "tt"].map((tag) => [tag, Mark.code] as const),
  ...["strong", "b"].map((tag) => [tag, Mark.strong] as const),
  ...["em", "i"].map((tag) => [tag, Mark.emphasis] as const),
]);
/** Native controls that pages hide behind a styled stand-in. */
const RESTYLED =
  "input:is([type=checkbox], [type=radio], [type=file], [type=range], [role=combobox]), select, label > button";

const POWER = /^([\p{L}\d)] ([-−+]|\d)|\d [a-z]$)/u;
const INDEX = /^\d \d/;

class Spent extends Error {}

export class Walk {
  private readonly lines = new Lines();
  private readonly unseen: Unseen[] = [];
  private readonly unseenInLabels = new Map<Element | Text | undefined, Unseen[]>();
  private readonly focused = focusedElement();
  private root: Element | undefined;
  private visited = 0;
  /** How many nodes there were after the last form field. */
  private lastField = -Infinity;
  complete = true;
  /** Something was left out for being behind a modal. */
  omitted = false;

  constructor(
    private readonly page: Context,
    private readonly options: WalkOptions,
  ) {}

  /** The nodes of `root` and its content. */
  run(root: Element): SeenNode[] {
    this.root = root;
    try {
      this.visitOutOfTurn(root);
    } catch (error) {
      // A RangeError is a page nested more deeply than the stack allows.
      if (!(error instanceof Spent || error instanceof RangeError)) throw error;
      this.complete = false;
    }
    this.lines.endLine();
    for (const node of this.unseenInLabels.size > 0 ? this.lines.nodes : []) {
      removeUnseen(node, this.unseenInLabels.get(node.source) ?? []);
    }
    return this.lines.nodes;
  }

  private visitOutOfTurn(element: Element): void {
    if (element.checkVisibility() || isRendered(element)) {
      const aspects = aspectsOf(element);
      this.visit(element, aspects, displayOf(element, aspects), contextAround(element, this.page));
    }
  }

  private visit(element: Element, aspects: number, display: string, outer: Context): void {
    if (++this.visited % 256 === 0) this.checkBudget();
    const tag = element.localName;
    const isPlain = PLAIN_TAGS.has(tag);
    if (display === "none" || (!isPlain && NEVER_DRAWN.has(tag))) return;
    if (tag === "br") {
      if (outer.verbatim) this.lines.write("\n", element, outer, false);
      else this.lines.endLine();
      return;
    }

    let context = contextInside(element, aspects, display, outer);
    if (!context.verbatim) {
      if (!context.notice && isMessage(element, aspects)) context = { ...context, notice: true };
      const mark = this.options.reading && MARKS.get(tag);
      if (mark) context = { ...context, marks: context.marks | mark };
    }

    const mayHaveRoom = aspects & (Aspect.gap | Aspect.place) && tag !== "mark";
    if (display !== "inline") this.separate(element, display);
    else if (tag === "tspan" && matches(element, "[y], [dy]")) this.lines.space();
    else if (mayHaveRoom) this.lines.edge(element);
    const mayEarnNode =
      !isPlain ||
      aspects & (Aspect.attributes | Aspect.cursor | Aspect.overflow) ||
      (aspects & Aspect.flow && context.preserved) ||
      outer.delegated ||
      !element.hasChildNodes();
    if (mayEarnNode && context.sight.visible && !this.omits(context)) {
      this.visitAs(
        kindOf(element, aspects, context, this.focused, this.options.reading),
        element,
        aspects,
        context,
      );
    } else {
      if (mayEarnNode && context.behind && CONTROLS.has(roleOf(element))) this.omitted = true;
      if (tag === "td" && outer.sight.visible && !context.sight.visible && !this.omits(context))
        this.skipColumns((context.grid?.place(element as HTMLTableCellElement) ?? 0) + 1, element);
      this.visitContent(element, tag, aspects, context);
    }
    if (display !== "inline") this.separate(element, display);
    else if (mayHaveRoom) this.lines.edge(element);
  }

  private omits(context: Context): boolean {
    return context.behind !== undefined && this.options.omitBehind;
  }

  private checkBudget(): void {
    if (this.lines.nodes.length > MOST_NODES || performance.now() > this.options.deadline) throw new Spent();
  }

  /** Marks the edge of an element's box in the flow of text. */
  private separate(element: Element, display: string): void {
    if (display === "contents" || display.startsWith("ruby")) return;
    const inLine = display !== "block" && /^(inline|-webkit-inline|math)/.test(display);
    if (!inLine && !(element instanceof MathMLElement)) this.lines.endLine();
    // Animated headlines put each letter in a box of its own.
    else if (!/^\p{L}$/u.test(element.firstChild?.nodeValue ?? "")) this.lines.space();
  }

  private visitAs(kind: Kind, element: Element, aspects: number, styled: Context): void {
    const { lines } = this;
    const tag = element.localName;
    const context = this.contextFor(kind, element, styled);
    const unseenBefore = this.unseen.length;
    if (!kind.earnsNode) {
      this.visitContent(element, tag, aspects, context);
      if (kind.labels && this.unseen.length > unseenBefore)
        this.unseenInLabels.set(kind.labels, this.unseen.slice(unseenBefore));
      return;
    }
    const verdict = verdictOnElement(element, context, this.page);
    const isUnreadable = kind.states.includes("unreadable");
    const isPicture = isUnreadable || kind.role === "iframe" || kind.role === "img";
    const isUnseen = verdict === "faded" || verdict === "away";
    if (isPicture && !kind.control && (isUnseen || isSpeck(element, kind))) return;
    // Component libraries keep such fields to submit a custom control's value with.
    if (
      kind.control &&
      isAriaHidden(element) &&
      verdictOn(element, context.sight) !== "seen" &&
      element.getAttribute("tabindex") === "-1"
    )
      return;
    if (tag === "select" && standInFor(element)) return;
    const parts = kind.role === "row" ? partsOfRow(element) : undefined;
    if (parts && parts[0] !== element && element !== this.root) return;
    if (element instanceof HTMLTableCellElement) this.skipColumns(context.grid?.place(element) ?? 0, element);

    const index = lines.open(kind.role, shownName(element, kind), element);
    describe(lines.nodes[index] as SeenNode, element, kind, context, this.options.reading);
    if (element instanceof HTMLSelectElement) listOptions(lines, element, kind.role === "listbox");
    else if (!isUnreadable) this.visitContent(element, tag, aspects, context);
    else if (tag === "canvas") this.visitFallback(element, context);
    if (parts?.[0] === element) for (const part of parts.slice(1)) this.visitRestOfRow(part);
    closeNode(lines.close(), index, verdict, this.unseen.slice(unseenBefore), this.options.reading);
    if (element instanceof HTMLImageElement && element.useMap) listAreas(lines, element);
    else if (tag === "input" || tag === "select" || tag === "textarea")
      this.afterField(element as HTMLInputElement);
  }

  /** A grid on a canvas may keep its cells in markup too, for screen readers. */
  private visitFallback(canvas: Element, context: Context): void {
    const undrawn = { ...context, sight: { ...context.sight, waiting: true, doubtful: false } };
    for (const table of canvas.querySelectorAll(":scope > table")) this.visitChild(table, 0, undrawn);
  }

  private visitRestOfRow(part: Element): void {
    this.visitContent(part, part.localName, aspectsOf(part), contextOf(part, this.page));
  }

  private skipColumns(count: number, cell: Element): void {
    for (let left = count; left > 0; left--) this.lines.add("spanned", "", cell);
  }

  private afterField(field: HTMLInputElement): void {
    // The engine shows this in a bubble of its own when it stops a form.
    if (
      !field.validity.valid &&
      !field.form?.noValidate &&
      field.matches(":user-invalid") &&
      !this.options.reading
    ) {
      this.lines.add("text", cleaned(field.validationMessage), field).notice = true;
      this.lines.endLine();
    }
    this.lastField = this.lines.nodes.length;
  }

  /** The context as what the element is changes it. */
  private contextFor(kind: Kind, element: Element, styled: Context): Context {
    let context = styled;
    const { claimed, delegated } = kind;
    if (claimed !== context.claimed || delegated !== context.delegated)
      context = { ...context, claimed, delegated };
    if (kind.labels && !this.options.reading) {
      const star = kind.labels.matches("[required], [aria-required=true]") ? " *" : "";
      context = { ...context, labelled: nameOf(kind.labels).toLowerCase() + star, notice: false };
    } else if (kind.control && context.labelled) context = { ...context, labelled: undefined };
    if (kind.role === "alert" || kind.role === "alertdialog" || kind.role === "status")
      context = { ...context, notice: true };
    if (kind.isCode) context = { ...context, verbatim: true, marks: 0 };
    else if (element instanceof HTMLTableElement) context = { ...context, grid: new Grid() };
    else if (element instanceof HTMLTableRowElement) context.grid?.nextRow();
    return context;
  }

  private visitContent(element: Element, tag: string, aspects: number, context: Context): void {
    if (!PLAIN_TAGS.has(tag)) {
      // The shapes of an icon say nothing.
      const isIcon = tag === "svg" && context.claimed && !element.querySelector("text, a, foreignObject");
      if (isIcon || CHILDLESS.has(tag)) return;
      if (tag === "sup" || tag === "sub") this.markScript(element, context);
    }
    if (aspects & Aspect.overflow && styleOf(element).contentVisibility === "hidden") return;
    const formula = aspects & Aspect.attributes && formulaOf(element);
    if (formula) this.addFormula(formula, element, context);
    else if (tag === "rt") this.visitInBrackets(element, aspects, context);
    else if (aspects & Aspect.strike && !context.claimed && isStruck(element))
      this.visitStruck(element, aspects, context);
    else this.visitDrawn(element, tag, aspects, context);
  }

  /** As a name and not as text, since its tokens are not each judged by sight. */
  private addFormula(formula: string, element: Element, context: Context): void {
    if (!context.sight.visible || this.omits(context) || !context.ink.isLegible(element)) return;
    const verdict = verdictOn(element, context.sight);
    if (verdict === "faded" || verdict === "away") return;
    const node = this.lines.add("math", cleaned(squeeze(formula)), element);
    if (verdict === "pending") addState(node, "hidden");
  }

  /** Raised or lowered digits would run into what they follow. */
  private markScript(script: Element, context: Context): void {
    const isRaised = script.localName === "sup";
    const joint = `${this.lines.lastCharacter} ${script.textContent}`;
    if ((isRaised ? POWER : INDEX).test(joint) && !script.querySelector("a"))
      this.writeText(isRaised ? "^" : "_", script, context);
  }

  private visitInBrackets(reading: Element, aspects: number, context: Context): void {
    this.writeText("(", reading, context);
    this.visitDrawn(reading, "rt", aspects, context);
    this.writeText(")", reading, context);
  }

  private visitStruck(element: Element, aspects: number, context: Context): void {
    const index = this.lines.open("deletion", "", element);
    this.visitDrawn(element, element.localName, aspects, context);
    closeNode(this.lines.close(), index, "seen", [], this.options.reading);
  }

  private visitDrawn(element: Element, tag: string, aspects: number, context: Context): void {
    if (aspects & Aspect.generated) this.writeGenerated(element, "::before", context);
    this.visitChildren(element, tag, aspects, context);
    if (aspects & Aspect.attributes && element.hasAttribute("aria-owns")) {
      // An owned element is drawn where it is in the DOM, so what hides it there hides it.
      for (const owned of ownedBy(element)) this.visitOutOfTurn(owned);
    }
    if (aspects & Aspect.generated) this.writeGenerated(element, "::after", context);
  }

  private visitChildren(element: Element, tag: string, aspects: number, context: Context): void {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
    const parent = (aspects & Aspect.shadow && element.shadowRoot) || element;
    if (parent instanceof ShadowRoot) noteShadowRoot(parent);
    if (tag === "details" && !(element as HTMLDetailsElement).open) {
      const summary = element.querySelector(":scope > summary");
      if (summary) this.visitChild(summary, aspects, context);
    } else if (assigned?.length) {
      for (const child of assigned) this.visitChild(child, aspects, context);
    } else if (parent === element && this.isOneRun(element, aspects, context)) {
      this.writeText(element.textContent ?? "", element, context);
    } else if (tag === "div" && aspects & Aspect.attributes && element.getAttribute("role") === "rowgroup") {
      // A virtual grid reuses its rows in any order, and moves them into place.
      for (const row of inRowOrder(flatChildren(element))) this.visitChild(row, aspects, context);
    } else if (aspects & Aspect.display && runsUpwards(element)) {
      for (const child of flatChildren(element).reverse()) this.visitChild(child, aspects, context);
    } else {
      for (let child = parent.firstChild; child; child = child.nextSibling)
        this.visitChild(child, aspects, context);
    }
  }

  private visitChild(child: Node, ofParent: number, context: Context): void {
    if (child instanceof Text) this.writeText(child.data, child, context);
    else if (child instanceof Element) {
      const aspects = aspectsOf(child);
      if (aspects & Aspect.attributes && (isMereShape(child, context) || ownerOf(child))) return;
      const display = displayOf(child, aspects, ofParent);
      if (display === "inline" && this.readsAlike(heldBy(aspects), context))
        this.writeText(child.textContent, child, context);
      else this.visit(child, aspects, display, context);
    }
  }

  /** Whether the element's text can be taken whole, as most of a page's can. */
  private isOneRun(element: Element, aspects: number, context: Context): boolean {
    if (holdsMereText(element, aspects) && this.readsAlike(aspects, context)) return true;
    return !context.sight.doubtful && element.childElementCount === 0;
  }

  /** Whether inline elements with these `holds` aspects read just as the text around them does. */
  private readsAlike(aspects: number, context: Context): boolean {
    if (aspects & Aspect.holdsMore || context.sight.doubtful || context.delegated) return false;
    if (context.labelled !== undefined || this.isJustAfterField) return false;
    if ((this.options.reading && !context.verbatim) || (context.preserved && aspects & Aspect.holdsCollapse))
      return false;
    return !(aspects & Aspect.holdsMildInk) || context.ink.isPlain();
  }

  private get isJustAfterField(): boolean {
    return this.lines.nodes.length - this.lastField < 2;
  }

  private writeGenerated(element: Element, pseudo: Pseudo, context: Context): void {
    const generated = generatedBy(element, pseudo);
    if (!generated || isBlank(generated.text)) return;
    const { text, style } = generated;
    if (style.visibility !== "visible" || Number(style.opacity) <= 0.05) return;
    const ink = context.ink.ofPseudo(element, style);
    this.writeText(style.display === "inline" ? text : ` ${text} `, element, { ...context, ink });
  }

  private writeText(text: string, source: Element | Text, context: Context): void {
    const { lines } = this;
    if (!context.sight.visible || text === "") return;
    if (isBlank(text)) {
      if (!context.preserved) lines.space();
      else if (!this.omits(context)) lines.write(text, source, context, false);
      return;
    }
    if (this.omits(context)) {
      this.omitted = true;
      return;
    }
    const shown = context.transform === "none" ? text : transformed(text, context.transform);
    const verdict = context.ink.isLegible(source) ? verdictOn(source, context.sight) : "faded";
    if (verdict === "faded" || verdict === "away") {
      this.unseen.push({ text: shown, away: verdict === "away" });
      return;
    }
    if (!context.notice && context.labelled?.includes(squeeze(shown).trim().toLowerCase())) return;
    // Red words just after a field are its error message.
    const isError = !context.notice && this.isJustAfterField && /\p{L}/u.test(text) && isRed(source);
    lines.write(shown, source, isError ? { ...context, notice: true } : context, verdict === "pending");
  }
}

/** `inner` is the element's own context. */
export function verdictOnElement(element: Element, inner: Context, page: Context): Verdict {
  const verdict = verdictOn(element, inner.sight);
  if (verdict === "seen" || !matches(element, RESTYLED)) return verdict;
  const standIn = labelsOf(element).find(isRendered) ?? flatParent(element) ?? element;
  return verdictOn(standIn, contextOf(standIn, page).sight);
}
