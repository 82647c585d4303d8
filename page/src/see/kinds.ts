// Which elements earn a node, and what kind.

import { generatedBy } from "../aria/generated";
import { nameOf } from "../aria/name";
import { childrenOf, matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { fieldIn, referencedBy } from "../aria/relations";
import { isEditingHost, roleOf } from "../aria/role";
import { Aspect, styleOf } from "../aria/styles";
import { ERROR_WORD, words } from "../aria/text";
import { isRendered } from "../aria/visibility";
import { frameIdOf } from "../frames";
import { isHandled } from "../handled";
import { PRESSES } from "../probe/protocol";
import type { Context } from "./context";
import { listenedFor } from "./listened";
import { boxOf } from "./sight";

export const CONTROLS = words(`
  button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio scrollbar searchbox
  slider spinbutton switch tab textbox treeitem`);

/** Parts of a page that can be the `root` of a snapshot or the subject of a screenshot. They can have refs. */
const PARTS = words(`
  alert alertdialog application article banner complementary contentinfo dialog feed figure form grid heading
  iframe img log main menu menubar navigation radiogroup region search table tablist tabpanel toolbar tree
  treegrid`);

/** Roles that say something about their content even with no name. */
const STRUCTURES = words(`
  blockquote cell columnheader definition deletion gridcell list listitem marquee meter note progressbar row rowheader
  status timer tooltip`);

/** What is drawn by other means than the DOM, by tag. */
const OPAQUE = words("canvas video audio embed object");

const SHADOW_HOSTS = words("article aside blockquote div footer header main nav p section span");
const COLLECTIONS = words("html body ul ol table tbody thead");

export const POINTING = /^(pointer|grab|move|\w+-resize)$/;
const HANDLER_ATTRIBUTES = PRESSES.map((type) => `[on${type}]`).join();
const TELLING_ATTRIBUTES = words(
  `role tabindex draggable popover aria-label aria-owns on${PRESSES.join(" on")}`,
);

const SMALLEST_PICTURE_PX = 48;
const SMALLEST_FRAME_PX = 8;

export interface Kind {
  role: string;
  earnsNode: boolean;
  /** A block whose spaces and line breaks all count. */
  isCode: boolean;
  /** A person can operate it. */
  control: boolean;
  referable: boolean;
  /** Any of "clickable", "scrollable", "popover" and "unreadable". */
  states: string[];
  /** For a label, its control, if that is drawn. */
  labels: Element | undefined;
  /** For a label, its control, if the label is all that there is to click. */
  standsFor: Element | undefined;
  /** As in `Context`, for the element's content. */
  claimed: boolean;
  delegated: Context["delegated"];
}

export function kindOf(
  element: Element,
  aspects: number,
  context: Context,
  focused: Element | null,
  reading: boolean,
): Kind {
  const tag = element.localName;
  const hasAttributes = (aspects & Aspect.attributes) !== 0;
  let role = roleOf(element);
  const isWidget = CONTROLS.has(role) || (hasAttributes && role !== "generic" && isEditingHost(element));
  const labelled = (element instanceof HTMLLabelElement && element.control) || undefined;
  const standsFor = labelled && !isRendered(labelled) ? labelled : undefined;

  const setsCursor = (aspects & Aspect.cursor) !== 0 && !isWidget;
  const points = setsCursor ? POINTING.test(styleOf(element).cursor) : context.delegated === "cursor";
  const offers = points && !context.claimed && !isWidget && !labelled && !isColumnGrip(element);
  const sharesCursor = offers && delegatesClicks(element);
  const invites = hasAttributes && !isWidget && !labelled && invitesInput(element, role, context);
  const looksClickable = (standsFor !== undefined && !isWidget) || invites || (offers && !sharesCursor);
  const mayBeHeard = context.delegated === "listener" || (hasAttributes && isHandled(element));
  const heard = mayBeHeard && !isWidget && !labelled && !offers ? listenedFor(element) : undefined;
  const clickable = looksClickable || heard === "itself";
  const shared = sharesCursor ? "cursor" : heard === "items" && !context.claimed ? "listener" : undefined;
  const claimed = isWidget
    ? role !== "listbox"
    : looksClickable || labelled !== undefined || (context.claimed && (points || !setsCursor));

  if (tag === "object" && frameIdOf(element)) role = "iframe";
  const isOpaque =
    OPAQUE.has(tag) && role !== "iframe" && !(tag === "object" && childrenOf(element).some(isRendered));
  const isCode = tag === "pre" || (role === "generic" && isDrawnAsCode(element, aspects, context));
  if (role === "generic" && (isOpaque || isCode)) role = isOpaque ? tag : "code";
  const states: string[] = [];
  if (clickable) states.push("clickable");
  if (context.sight.scroller === element) states.push("scrollable");
  if (hasAttributes && element.hasAttribute("popover")) states.push("popover");
  if (isOpaque || drawsUnreadably(element, tag)) states.push("unreadable");

  const control = isWidget || clickable || (element instanceof HTMLMediaElement && element.controls);
  const referable = control || states.length > 0 || PARTS.has(role);
  // ARIA gives a generic element no name, but pages use short ones well, as for a row of stars.
  const isLabelled = () => /^.{1,80}$/.test(element.getAttribute("aria-label")?.trim() ?? "");
  const earnsNode =
    referable ||
    isCode ||
    STRUCTURES.has(role) ||
    (role === "separator" && reading) ||
    (role === "group" && nameOf(element) !== "") ||
    (role !== "none" &&
      element !== document.body &&
      (element === focused || (hasAttributes && isLabelled())));
  const labels = labelled && !standsFor && isNamedInTree(labelled) ? labelled : undefined;
  return {
    role: role === "none" ? "generic" : role,
    earnsNode,
    isCode,
    control,
    referable,
    states,
    labels,
    standsFor,
    claimed,
    delegated: clickable ? undefined : shared,
  };
}

/** Whether a line will have the name that its label gives it. */
function isNamedInTree(labelled: Element): boolean {
  return (
    !labelled.localName.includes("-") || CONTROLS.has(roleOf(labelled)) || fieldIn(labelled) !== undefined
  );
}

export function hasHandlerAttribute(element: Element): boolean {
  return matches(element, HANDLER_ATTRIBUTES);
}

/** Whether the element is a line or area of a drawing that says nothing and takes no input, as most are. */
export function isMereShape(element: Element, { delegated }: Context): boolean {
  if (delegated || !(element instanceof SVGGeometryElement) || element.hasChildNodes()) return false;
  const isTelling =
    isHandled(element) || element.getAttributeNames().some((name) => TELLING_ATTRIBUTES.has(name));
  return !isTelling && !POINTING.test(getComputedStyle(element).cursor);
}

/** Whether markup other than the cursor says that an element without a widget's role takes input. */
function invitesInput(element: Element, role: string, context: Context): boolean {
  if (!element.hasAttributes() || element === document.body) return false;
  if (hasHandlerAttribute(element) || matches(element, "[draggable=true]:not(img)")) return true;
  if (!element.hasAttribute("tabindex") || (element as HTMLElement).tabIndex < 0) return false;
  if (/^(gridcell|row|columnheader|separator)$/.test(role)) return true;
  // Regions and code blocks take the focus only so that keys can scroll them.
  const scrolls =
    element.localName === "pre" ||
    styleOf(element).overflow.includes("auto") ||
    context.sight.scroller === element;
  return /^(generic|listitem|img)$/.test(role) && !context.claimed && !scrolls;
}

/** Editors draw code as a box for each line. */
function isDrawnAsCode(element: Element, aspects: number, { preserved, verbatim }: Context): boolean {
  if (!preserved || verbatim || !(aspects & Aspect.flow) || element.localName !== "div") return false;
  const { whiteSpace, fontFamily } = styleOf(element);
  if (whiteSpace !== "pre" || !fontFamily.endsWith("monospace")) return false;
  return (
    element.childElementCount > 1 && !element.querySelector(":scope > :not(div), input, textarea, button")
  );
}

/** A grid may repeat in every row the handle that resizes a column. The header's is enough. */
function isColumnGrip(element: Element): boolean {
  const row = element.hasChildNodes() ? null : element.closest("tr, [role=row]");
  return (
    row !== null &&
    /^(col|ew)-resize$/.test(styleOf(element).cursor) &&
    !row.querySelector("th, [role=columnheader]")
  );
}

/** Whether a picture or frame is too small to be worth a line. */
export function isSpeck(element: Element, { role }: Kind): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (role !== "img") return Math.min(width, height) < SMALLEST_FRAME_PX;
  return nameOf(element) === "" && Math.min(width, height) < SMALLEST_PICTURE_PX;
}

/** Whether a pointer cursor on this element is meant for its items, which share one delegated handler. */
function delegatesClicks(element: Element): boolean {
  if (COLLECTIONS.has(element.localName)) return true;
  const first = element.firstElementChild;
  if (!first?.className || element.childElementCount < 3 || element.localName === "tr") return false;
  return childrenOf(element).every(
    (child) => child.localName === first.localName && child.classList[0] === first.classList[0],
  );
}

/** Whether the element draws something that is not in the DOM that we can reach: a closed shadow root. */
function drawsUnreadably(element: Element, tag: string): boolean {
  const isCustom = tag.includes("-");
  if (element.shadowRoot || !(isCustom || (SHADOW_HOSTS.has(tag) && !element.hasChildNodes()))) return false;
  if (!(element instanceof HTMLElement)) return false;
  const { width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  const isDrawn = (child: Node) =>
    child instanceof Element ? isRendered(child) : child instanceof Text && boxOf(child).width > 0;
  if ([...element.childNodes].some(isDrawn)) return false;
  if (generatedBy(element, "::before") || generatedBy(element, "::after")) return false;
  if (isCustom && matches(element, ":defined")) return true;
  // Otherwise only a height that nothing else explains gives it away.
  const style = styleOf(element);
  const [size, padding] =
    style.display === "inline"
      ? [width, [style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth]]
      : [element.clientHeight, [style.paddingTop, style.paddingBottom]];
  const parent = element.parentElement;
  return (
    size > padding.reduce((sum, side) => sum + Number.parseFloat(side), 1) &&
    String(element.computedStyleMap().get("height")) === "auto" &&
    /^(0px|auto)$/.test(style.minHeight) &&
    style.aspectRatio === "auto" &&
    /^(static|relative)$/.test(style.position) &&
    /^(block|inline|inline-block)$/.test(style.display) &&
    !element.isContentEditable &&
    !(parent && /flex|grid/.test(styleOf(parent).display))
  );
}

const fieldMessages = perPass(
  (scope: Node) =>
    new Set(
      [
        ...(scope as ParentNode).querySelectorAll(
          "[aria-errormessage], [aria-invalid=true][aria-describedby]",
        ),
      ].flatMap((field) => [
        ...referencedBy(field, "aria-errormessage"),
        ...referencedBy(field, "aria-describedby"),
      ]),
    ),
);

const soundsLikeError = perPass((name: string) => ERROR_WORD.test(name));

/** Whether the element is an error or status message, though it has no role that says so. */
export function isMessage(element: Element, aspects: number): boolean {
  const hasMoreThanClass = aspects & Aspect.attributes;
  if (!hasMoreThanClass && !(aspects & Aspect.message)) return false;
  const id = hasMoreThanClass ? element.getAttribute("id") : null;
  if (id && fieldMessages(element.getRootNode()).has(element)) return true;
  const live = hasMoreThanClass && /^(polite|assertive)$/.test(element.getAttribute("aria-live") ?? "");
  const named =
    live ||
    (aspects & Aspect.message && soundsLikeError(element.getAttribute("class") ?? "")) ||
    (id && ERROR_WORD.test(id));
  return Boolean(named) && element.childElementCount < 12 && (element.textContent?.length ?? 0) < 500;
}
