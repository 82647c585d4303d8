// What a listener for presses is meant for. Many are not for their own element: they hear the clicks of a whole
// application, form or toolbar, or only keep them from going further.

import { matches } from "../aria/native";
import { perPass } from "../aria/pass";
import { flatChildren } from "../aria/relations";
import { roleOf } from "../aria/role";
import { Aspect, aspectsOf, styleOf } from "../aria/styles";
import { words } from "../aria/text";
import { isHandled } from "../handled";
import { CONTROLS, hasHandlerAttribute, POINTING } from "./kinds";

const LISTS = words("ul ol table tbody");
const ROWS = "li, tr, article, [role=listitem], [role=row], [role=article]";
/** A press in one of these is that control's. */
const WITHIN_CONTROL = ":is(a[href], button, label, summary, [role=button], [contenteditable]) *";
const REGIONS = words(`
  alertdialog application banner complementary contentinfo dialog document form main menu menubar navigation
  radiogroup search tablist tabpanel toolbar tree`);

/** Nothing that is pressed as one thing has more text than this, or more of the viewport. */
const MOST_CHARS = 600;
const LARGEST_SHARE = 0.4;

/** Whether a press is meant for the element itself, for each of its children, or for neither. */
export const listenedFor = perPass((element: Element): "itself" | "items" | undefined => {
  const parent = element.parentElement;
  if (!isHandled(element) && !(parent && holdsItems(parent) && listenedFor(parent) === "items")) return;
  if (element === document.body || element === document.documentElement) return;
  if (REGIONS.has(roleOf(element)) || matches(element, WITHIN_CONTROL)) return;
  const content = contentOf(element);
  const isRow = matches(element, ROWS) || hasHandledTwin(element);
  if (content.hasControls && !(isRow && content.chars > 0)) return;
  if (!isRow && holdsItems(element)) return "items";
  const { width, height } = element.getBoundingClientRect();
  const isSmall = content.chars <= MOST_CHARS && width * height <= LARGEST_SHARE * innerWidth * innerHeight;
  return isSmall && !content.hasRegions ? "itself" : undefined;
});

function hasHandledTwin(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      other?.localName === element.localName && isHandled(other) && markOf(other) === markOf(element),
  );
}

/** What a script would pick such elements out by. */
function markOf(element: Element): string | undefined {
  return element.classList[0] ?? element.getAttributeNames().find((name) => name.startsWith("data-"));
}

const holdsItems = perPass((element: Element): boolean => {
  if (LISTS.has(element.localName)) return true;
  const first = element.firstElementChild;
  const mark = first instanceof HTMLElement && first.localName !== "p" && markOf(first);
  if (!mark || !first.nextElementSibling) return false;
  for (let item: Element | null = first; item; item = item.nextElementSibling) {
    if (item.localName !== first.localName || markOf(item) !== mark) return false;
  }
  return true;
});

function isOperable(element: Element): boolean {
  return (
    CONTROLS.has(roleOf(element)) ||
    isHandled(element) ||
    hasHandlerAttribute(element) ||
    ((aspectsOf(element) & Aspect.cursor) !== 0 && POINTING.test(styleOf(element).cursor))
  );
}

/** `chars` counts the text outside controls. The search ends once the content is plainly a page's. */
function contentOf(holder: Element): { chars: number; hasControls: boolean; hasRegions: boolean } {
  const content = { chars: 0, hasControls: false, hasRegions: false };
  const left = flatChildren(holder);
  for (
    let node = left.pop();
    node && !(content.hasControls && content.chars > MOST_CHARS);
    node = left.pop()
  ) {
    if (node instanceof Text) content.chars += node.data.trim().length;
    if (!(node instanceof Element) || matches(node, "script, style")) continue;
    if (isOperable(node)) content.hasControls = true;
    else {
      content.hasRegions ||= node.localName === "h1" || REGIONS.has(roleOf(node));
      for (const child of flatChildren(node)) left.push(child);
    }
  }
  return content;
}
