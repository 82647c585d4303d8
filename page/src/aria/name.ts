// Accessible names and descriptions, by accname and HTML-AAM.

import { ariaOf } from "./attributes";
import { generatedBy, type Pseudo } from "./generated";
import { matches } from "./native";
import { inOnePass, perPass } from "./pass";
import { accessibleChildren, labelsOf, referencedBy } from "./relations";
import { roleOf } from "./role";
import { valueOf } from "./state";
import { Aspect, aspectsOf, displayOf, holdsMereText, styleOf } from "./styles";
import { isBlank, squeeze, transformed, words } from "./text";
import { isAriaHidden, isRendered } from "./visibility";

const NAMED_BY_CONTENT = words(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio
  row rowheader switch tab tooltip treeitem`);
const EMBEDDED_CONTROLS = words(
  "textbox searchbox combobox listbox slider spinbutton scrollbar progressbar meter",
);
const LABELABLE = words("button input meter output progress select textarea");
/** Elements whose children are source or fallback, never text on the page. */
const WITHOUT_TEXT = words(
  "script style template noscript textarea iframe object video audio title desc metadata",
);
/** A tree item is not named after the items below it, nor a menu item after its submenu. */
const NESTED_ITEMS = words("group menu");
const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["figure", "figcaption"],
  ["table", "caption"],
]);
const DEFAULT_BUTTON_LABELS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
]);

interface Traversal {
  /** The element being named. */
  readonly root: Element;
  readonly visited: Set<Element>;
  /** Inside the target of `aria-labelledby` or `aria-describedby`. */
  readonly referenced: boolean;
  /** The traversal began at a hidden element, so hidden content counts. */
  readonly withHidden: boolean;
}

function traversalFrom(root: Element): Traversal {
  return { root, visited: new Set(), referenced: false, withHidden: !isRendered(root) };
}

/** Well formed, so that it still equals what the host was told. */
const keptName = perPass((element: Element) =>
  squeeze(textAlternative(element, traversalFrom(element))).toWellFormed(),
);

export function nameOf(element: Element): string {
  return inOnePass(() => keptName(element));
}

export function descriptionOf(element: Element): string {
  return inOnePass(() => {
    const described =
      element.hasAttribute("aria-describedby") &&
      squeeze(referencedText(element, "aria-describedby", traversalFrom(element)));
    const description = described || squeeze(element.getAttribute("aria-description") ?? "");
    const title = squeeze(element.getAttribute("title") ?? "");
    return description || (title && title !== nameOf(element) ? title : "");
  });
}

/** Whether the author named the element, on which some roles depend. */
export function hasAuthorName(element: Element): boolean {
  return (
    !isBlank(element.getAttribute("aria-label") ?? "") ||
    !isBlank(element.getAttribute("title") ?? "") ||
    referencedBy(element, "aria-labelledby").length > 0
  );
}

export function isNamedByContent(role: string): boolean {
  return NAMED_BY_CONTENT.has(role);
}

function referencedText(
  element: Element,
  by: "aria-labelledby" | "aria-describedby",
  from: Traversal,
): string {
  return referencedBy(element, by)
    .map((target) => {
      const withHidden = !isRendered(target) || target.closest("[aria-hidden=true]") !== null;
      const visited = new Set<Element>();
      const text = textAlternative(target, { root: from.root, visited, referenced: true, withHidden });
      for (const used of visited) from.visited.add(used);
      return text;
    })
    .join(" ");
}

function textAlternative(element: Element, traversal: Traversal): string {
  if (traversal.visited.has(element)) return "";
  const isRoot = element === traversal.root;
  if (!traversal.referenced && element.hasAttribute("aria-labelledby")) {
    const labelled = referencedText(element, "aria-labelledby", traversal);
    if (!isBlank(labelled)) return labelled;
  }
  traversal.visited.add(element);

  const role = roleOf(element);
  if (!isRoot && EMBEDDED_CONTROLS.has(role)) return valueOf(element) ?? "";
  if (element.localName === "slot") return contentText(element, traversal);

  const label = ariaOf(element, "aria-label");
  if (label && !isBlank(label)) return label;
  const native = role === "none" ? "" : nativeLabel(element, traversal);
  if (!isBlank(native)) return native;

  const fromContent = !isRoot || traversal.referenced || NAMED_BY_CONTENT.has(role);
  const content = fromContent ? contentText(element, traversal) : "";
  if (!isBlank(content) || role === "none") return content;
  return lastResort(element) ?? content;
}

function lastResort(element: Element): string | undefined {
  for (const attribute of ["title", "placeholder", "aria-placeholder"]) {
    const text = element.getAttribute(attribute);
    if (text && !isBlank(text)) return text;
  }
  return element instanceof HTMLInputElement && element.type === "image" ? "Submit" : undefined;
}

function nativeLabel(element: Element, traversal: Traversal): string {
  const tag = element.localName;
  const textOf = (label: Element) =>
    textAlternative(label, { ...traversal, withHidden: traversal.withHidden || !isRendered(label) });
  if (LABELABLE.has(tag) || tag.includes("-")) {
    const labels = labelsOf(element).map(textOf).join(" ");
    return isBlank(labels) && element instanceof HTMLInputElement ? buttonLabel(element) : labels;
  }
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if (tag === "option" || tag === "optgroup") return element.getAttribute("label") ?? "";
  if (element instanceof SVGElement) {
    return element.querySelector(":scope > title")?.textContent ?? element.getAttribute("xlink:title") ?? "";
  }
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
  return caption ? textOf(caption) : "";
}

function buttonLabel(input: HTMLInputElement): string {
  if (input.type === "image") return input.alt || input.value;
  if (input.type !== "button" && !DEFAULT_BUTTON_LABELS.has(input.type)) return "";
  return input.getAttribute("value") ?? DEFAULT_BUTTON_LABELS.get(input.type) ?? "";
}

/** The inherited styles that bear on an element's text. */
interface Look {
  aspects: number;
  visible: boolean;
  transform: string;
}

function lookOf(element: Element, aspects = aspectsOf(element), parent?: Look): Look {
  const visible =
    parent && !(aspects & Aspect.visibility) ? parent.visible : styleOf(element).visibility === "visible";
  return {
    aspects,
    visible,
    transform: parent && !(aspects & Aspect.flow) ? parent.transform : styleOf(element).textTransform,
  };
}

function contentText(element: Element, traversal: Traversal, look = lookOf(element)): string {
  if (WITHOUT_TEXT.has(element.localName)) return "";
  const shown = traversal.withHidden || look.visible;
  const generates = shown && look.aspects & Aspect.generated;
  let text = generates ? pseudoText(element, "::before") : "";
  const isMereText = holdsMereText(element, look.aspects) && element.localName !== "details";
  if (isMereText && !(look.aspects & Aspect.attributes && element.hasAttribute("aria-owns"))) {
    if (shown) text += transformed(element.textContent ?? "", look.transform);
  } else {
    const folded = !traversal.withHidden && element instanceof HTMLDetailsElement && !element.open;
    for (const child of accessibleChildren(element, traversal.visited)) {
      if (folded && (child as Element).localName !== "summary") continue;
      if (child instanceof Element) text += childText(child, traversal, look);
      else if (shown && child instanceof Text) text += transformed(child.data, look.transform);
    }
  }
  return generates ? text + pseudoText(element, "::after") : text;
}

function childText(child: Element, traversal: Traversal, parent: Look): string {
  const tag = child.localName;
  if (tag === "br") return " ";
  const aspects = aspectsOf(child);
  const display = displayOf(child, aspects, parent.aspects);
  if (display === "none" && !traversal.withHidden) return "";
  const look = lookOf(child, aspects, parent);
  if (display === "inline" && !(aspects & (Aspect.attributes | Aspect.meaning)))
    return contentText(child, traversal, look);
  if (!traversal.withHidden && isAriaHidden(child)) return "";
  if (NESTED_ITEMS.has(child.getAttribute("role") ?? "") && /^(tree|menu)item/.test(roleOf(traversal.root)))
    return "";
  // A descendant of an invisible element can make itself visible again.
  const text =
    look.visible || traversal.withHidden
      ? textAlternative(child, traversal)
      : contentText(child, traversal, look);
  const runsOn =
    (display === "inline" || display === "contents") && !matches(child, "img, svg, [aria-label]");
  return runsOn ? text : ` ${text} `;
}

function pseudoText(element: Element, pseudo: Pseudo): string {
  const generated = generatedBy(element, pseudo);
  if (!generated) return "";
  const { text, alternative, style } = generated;
  if (alternative !== undefined) return alternative && ` ${alternative} `;
  return style.display === "inline" ? text : ` ${text} `;
}
