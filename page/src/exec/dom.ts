// The DOM commands.

import { childrenOf, matches } from "../aria/native";
import { inOnePass } from "../aria/pass";
import { isSecret, maskCardNumbers } from "../aria/state";
import { attributesOf, member } from "../debug/element";
import { AgentError } from "../errors";
import { resolve, selectAll } from "../locate";
import { visibleText } from "../see/inspect";
import { computed } from "./css";
import { componentOf } from "./page-world";
import { cutTo, listReply, type OnElement, type Reply, textReply } from "./reply";
import { drawOutline } from "./selection";

const MAX_MATCHES = 20;
const MAX_MARKUP = 8000;
const MAX_NODES = 1000;
const MAX_DEPTH = 50;
const MAX_ATTRIBUTE = 1000;
const EXCERPT = { one: 300, listed: 100 };
const MAIN_STYLES = "display position visibility color background-color font-size font-weight".split(" ");

/** The engine or a framework runs what these hold. `contenteditable` would let keys fill an empty script. */
const CODE_ATTRIBUTE = /^(on|srcdoc$|contenteditable$|(data-)?(x|v|hx|ng)-|data-(bind|on)(?![a-z])|[@:_])/i;
const LINK_ATTRIBUTE = /(href|action)$/i;
const CODE_LOADERS = "script, base, meta, iframe, frame, object, embed, animate, set";

function outline(element: Element): { tag: string; id: string; cls: string } {
  const attribute = (name: string) => cutTo(member(element, "getAttribute")(name) ?? "", MAX_ATTRIBUTE);
  return { tag: member(element, "localName"), id: attribute("id"), cls: attribute("class") };
}

function textOf(element: Element): string {
  return inOnePass(() => visibleText(element));
}

/** Null in a shadow tree, where XPath does not reach. */
function xpathOf(element: Element): string | null {
  const parent = member(element, "parentElement");
  if (!parent && element !== document.documentElement) return null;
  const name = member(element, "localName");
  const isPlain =
    element instanceof HTMLElement && /^[a-z][\w-]*$/.test(name) && document.contentType === "text/html";
  const peers = (parent ? childrenOf(parent) : [element]).filter(
    (peer) => !isPlain || (peer instanceof HTMLElement && member(peer, "localName") === name),
  );
  const step = `${isPlain ? name : "*"}${peers.length > 1 ? `[${peers.indexOf(element) + 1}]` : ""}`;
  const above = parent ? xpathOf(parent) : "";
  return above === null ? null : `${above}/${step}`;
}

function querySelector({ target }: OnElement): Reply {
  const element = resolve(target);
  const { x, y, width, height } = member(element, "getBoundingClientRect")();
  const attributes = Object.entries(attributesOf(element));
  const result = {
    tag: member(element, "localName"),
    attrs: Object.fromEntries(attributes.map(([name, value]) => [name, cutTo(value, MAX_ATTRIBUTE)])),
    xpath: xpathOf(element),
    text: cutTo(textOf(element), EXCERPT.one),
    rect: { x, y, width, height },
    computed: computed(element, MAIN_STYLES),
    framework: componentOf(element),
  };
  drawOutline(element);
  return { result };
}

interface TreeNode {
  children: TreeNode[];
  /** How many children are left out. */
  omitted?: number;
}

/** Level by level, so that the limit takes the deepest nodes and not the last ones. */
function getDocument({ depth = 3 }: { depth?: number }): Reply {
  const pending: [Element, TreeNode, number][] = [];
  const add = (element: Element, level: number) => {
    const node: TreeNode = { ...outline(element), children: [] };
    pending.push([element, node, level]);
    return node;
  };
  const result = document.documentElement && add(document.documentElement, 0);
  let isCut = false;
  for (const [element, node, level] of pending) {
    const children = childrenOf(element);
    const room = level < Math.min(depth, MAX_DEPTH) ? MAX_NODES - pending.length : 0;
    node.children = children.slice(0, room).map((child) => add(child, level + 1));
    if (children.length <= room) continue;
    node.omitted = children.length - room;
    isCut ||= level < depth;
  }
  return {
    result,
    ...(isCut && { truncated: true, note: `cut to ${MAX_NODES} nodes and ${MAX_DEPTH} levels` }),
  };
}

function getBoxModel({ target }: OnElement): Reply {
  const element = resolve(target);
  const box = member(element, "getBoundingClientRect")();
  if (member(element, "getClientRects")().length === 0)
    throw new AgentError("ACTION_FAILED", "the element has no box: it is not displayed");
  const style = getComputedStyle(element);
  const sides = (property: string) => {
    const length = (side: string) =>
      Number.parseFloat(style.getPropertyValue(property.replace("*", side))) || 0;
    return { top: length("top"), right: length("right"), bottom: length("bottom"), left: length("left") };
  };
  const [padding, border] = [sides("padding-*"), sides("border-*-width")];
  const inset = (side: keyof typeof padding) => padding[side] + border[side];
  const content = [
    box.x + inset("left"),
    box.y + inset("top"),
    box.width - inset("left") - inset("right"),
    box.height - inset("top") - inset("bottom"),
  ];
  const { scrollTop: top, scrollLeft: left, scrollWidth: width, scrollHeight: height } = element;
  return {
    result: { content, padding, margin: sides("margin-*"), border, scroll: { top, left, width, height } },
  };
}

/** Of a copy with its secrets masked, in a document that loads and runs nothing. */
function markupOf(element: Element): string {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const inputsOf = (root: Element) => [root, ...member(root, "querySelectorAll")("input")];
  const copies = inputsOf(copy);
  inputsOf(element).forEach((input, at) => {
    const shown = isSecret(input) ? attributesOf(input) : undefined;
    for (const attribute of (shown && copies[at]?.attributes) ?? [])
      attribute.value = shown?.[attribute.name] ?? "";
  });
  return maskCardNumbers(member(copy, "outerHTML"));
}

interface OnAttribute extends OnElement {
  name: string;
  mayRunScripts: boolean;
}

function changeAttribute({ target, name, value, mayRunScripts }: OnAttribute & { value?: string }): Reply {
  const element = resolve(target);
  const scheme = URL.parse(value ?? "")?.protocol;
  const isCode =
    CODE_ATTRIBUTE.test(name) ||
    scheme === "javascript:" ||
    (scheme === "data:" && LINK_ATTRIBUTE.test(name));
  if (!mayRunScripts && ((isCode && value !== undefined) || matches(element, CODE_LOADERS))) {
    throw new AgentError("POLICY_DENIED", `\`${name}\` could run a script here, and \`allow_eval\` is false`);
  }
  // A password stays one when its field becomes another type.
  isSecret(element);
  if (value === undefined) {
    const removed = member(element, "hasAttribute")(name);
    member(element, "removeAttribute")(name);
    return { result: { name, removed } };
  }
  try {
    member(element, "setAttribute")(name, value);
  } catch (thrown) {
    throw new AgentError("INVALID_ARGS", `cannot set ${JSON.stringify(name)}: ${(thrown as Error).message}`);
  }
  return { result: { name, value: attributesOf(element)[name] ?? value } };
}

export const domMethods = {
  "DOM.querySelector": querySelector,
  "DOM.querySelectorAll": ({ selector }: { selector: string }) =>
    listReply(selectAll(selector), MAX_MATCHES, (element) => ({
      ...outline(element),
      text: cutTo(textOf(element), EXCERPT.listed),
      xpath: xpathOf(element),
    })),
  "DOM.getDocument": getDocument,
  "DOM.getBoxModel": getBoxModel,
  "DOM.getOuterHTML": ({ target }: OnElement) => textReply(markupOf(resolve(target)), MAX_MARKUP),
  "DOM.getInnerText": ({ target }: OnElement) => textReply(textOf(resolve(target)), MAX_MARKUP),
  "DOM.setAttribute": changeAttribute,
  "DOM.removeAttribute": changeAttribute,
  "DOM.removeNode": ({ target }: OnElement): Reply => {
    member(resolve(target), "remove")();
    return { result: { removed: true } };
  },
};
