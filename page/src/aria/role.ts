// Roles, by WAI-ARIA and HTML-AAM.

import { flatClosest, flatParent } from "../dom";
import { ariaOf } from "./attributes";
import { hasAuthorName } from "./name";
import { matches } from "./native";
import { perPass } from "./pass";
import { words } from "./text";

const ARIA_ROLES = words(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox comment complementary contentinfo definition deletion dialog document emphasis feed figure form
  generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu
  menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator
  slider spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term
  textbox time timer toolbar tooltip tree treegrid treeitem graphics-document graphics-object graphics-symbol`);

const SYNONYMS = new Map([
  ["image", "img"],
  ["presentation", "none"],
  ["directory", "list"],
  ["doc-backlink", "link"],
  ["doc-biblioref", "link"],
  ["doc-glossref", "link"],
  ["doc-noteref", "link"],
]);

const GLOBAL_ATTRIBUTES = words(`
  aria-atomic aria-braillelabel aria-brailleroledescription aria-busy aria-controls aria-current
  aria-describedby aria-description aria-details aria-flowto aria-keyshortcuts aria-label aria-labelledby
  aria-live aria-owns aria-relevant aria-roledescription`);

function byKey(groups: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(groups).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));
}

const TAG_ROLES = byKey({
  article: "article",
  blockquote: "blockquote",
  button: "button",
  caption: "caption figcaption",
  code: "code",
  definition: "dd",
  deletion: "del s",
  dialog: "dialog",
  document: "html",
  emphasis: "em",
  figure: "figure",
  form: "form",
  group: "address details fieldset hgroup optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  insertion: "ins",
  list: "menu ol ul",
  listbox: "datalist",
  main: "main",
  mark: "mark",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  paragraph: "p",
  progressbar: "progress",
  search: "search",
  separator: "hr",
  status: "output",
  strong: "strong",
  subscript: "sub",
  superscript: "sup",
  table: "table",
  term: "dfn dt",
  textbox: "textarea",
  time: "time",
});

// The types that HTML-AAM leaves without a role take that of the control which they behave like.
const INPUT_ROLES = byKey({
  button: "button file image reset submit",
  checkbox: "checkbox",
  none: "hidden",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});

const SECTIONING_TAGS = words("article aside nav section");
const SECTIONING_ROLES = words("article complementary navigation region");

/** The element's ARIA role: "generic" where it has none, "none" where it is presentational. */
export function roleOf(element: Element): string {
  const explicit = explicitRole(element);
  if (explicit === undefined || (explicit === "none" && refusesPresentation(element))) {
    return implicitRole(element);
  }
  return explicit;
}

function explicitRole(element: Element): string | undefined {
  const tokens = ariaOf(element, "role");
  if (!tokens) return undefined;
  for (const token of tokens.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).split(/[\t\n\f\r ]+/)) {
    const role = SYNONYMS.get(token) ?? token;
    const needsName = role === "region" || role === "form";
    if (ARIA_ROLES.has(role) && (!needsName || hasAuthorName(element))) return role;
  }
  return undefined;
}

function refusesPresentation(element: Element): boolean {
  return (
    matches(element, "[tabindex], :any-link, :is(button, input, select, textarea):enabled") ||
    element
      .getAttributeNames()
      .some((name) => GLOBAL_ATTRIBUTES.has(name) && element.getAttribute(name)?.trim())
  );
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "generic";
    case "aside":
      return !flatClosest(flatParent(element), isSectioning) || hasAuthorName(element)
        ? "complementary"
        : "generic";
    case "footer":
      return isScoped(element) ? "sectionfooter" : "contentinfo";
    case "header":
      return isScoped(element) ? "sectionheader" : "banner";
    case "img":
      return isDecorative(element) ? "none" : "img";
    case "input":
      return inputRole(element as HTMLInputElement);
    case "li":
      return element.parentElement && explicitRole(element.parentElement) === "none" ? "none" : "listitem";
    case "section":
      return hasAuthorName(element) ? "region" : "generic";
    case "select": {
      const select = element as HTMLSelectElement;
      return select.multiple || select.size > 1 ? "listbox" : "combobox";
    }
    case "summary":
      return matches(element, "details > summary:first-of-type") ? "button" : "generic";
    case "svg":
      return hasAuthorName(element) || element.querySelector(":scope > title") ? "img" : "graphics-document";
    case "tbody":
    case "tfoot":
    case "thead":
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element);
  }
  if ((tag === "body" || element.hasAttribute("contenteditable")) && isEditingHost(element)) return "textbox";
  return TAG_ROLES.get(tag) ?? "generic";
}

/** Whether the element is the outermost of an editable region. */
export function isEditingHost(element: Element): boolean {
  if (!(element as HTMLElement).isContentEditable || element === document.documentElement) return false;
  return element === document.body || !element.parentElement?.isContentEditable;
}

function isSectioning(element: Element): boolean {
  return SECTIONING_TAGS.has(element.localName) || SECTIONING_ROLES.has(element.getAttribute("role") ?? "");
}

function isScoped(element: Element): boolean {
  const scopes = (above: Element) => isSectioning(above) || matches(above, "main, [role=main]");
  return flatClosest(flatParent(element), scopes) !== null;
}

function isDecorative(image: Element): boolean {
  return image.getAttribute("alt") === "" && !refusesPresentation(image);
}

function inputRole(input: HTMLInputElement): string {
  if (input.type === "checkbox" && input.hasAttribute("switch")) return "switch";
  const role = INPUT_ROLES.get(input.type) ?? "textbox";
  return (role === "textbox" || role === "searchbox") && input.list ? "combobox" : role;
}

function tablePartRole(part: Element): string {
  const table = part.closest("table");
  const tableRole = table ? roleOf(table) : "table";
  if (tableRole !== "table" && tableRole !== "grid" && tableRole !== "treegrid") return "none";
  if (part.localName === "tr") return "row";
  if (part.localName === "td") return tableRole === "table" ? "cell" : "gridcell";
  if (part.localName !== "th") return "rowgroup";
  const scope = part.getAttribute("scope")?.toLowerCase();
  if (scope?.startsWith("row")) return "rowheader";
  if (scope?.startsWith("col") || part.closest("thead, table")?.localName === "thead") return "columnheader";
  return part.parentElement && hasData(part.parentElement) ? "rowheader" : "columnheader";
}

const hasData = perPass((row: Element) => row.querySelector(":scope > td:not(:empty)") !== null);
