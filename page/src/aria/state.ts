// States and values.

import { flatParent, focusedElement, isTickBox } from "../dom";
import { ariaOf, hasInternals } from "./attributes";
import { nameOf } from "./name";
import { matches } from "./native";
import { perPass } from "./pass";
import { labelsOf } from "./relations";
import { isEditingHost, roleOf } from "./role";
import { squeeze, words } from "./text";

/** Stands for any secret, whatever its length. */
export const MASK = "••••";

const CHECKABLE = words("checkbox radio switch menuitemcheckbox menuitemradio");
const RANGES = words("slider spinbutton scrollbar progressbar meter separator");
const VALUELESS_INPUTS = words("button checkbox image radio reset submit");
const TEXT_INPUTS = words("text tel number search hidden");

const LONGEST_LABEL = 80;

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i;
/** In scripts that `\b` does not know. */
const UNSPACED_SECRET_WORDS =
  "密码|密碼|验证码|驗證碼|安全码|パスワード|暗証番号|認証コード|セキュリティコード|비밀번호|인증번호|пароль";
const SECRET_WORDS = new RegExp(
  `\\b(${[
    "pass ?(word|wd|code|phrase)|pwd|passwort|kennwort|mot de passe|contrase|senha|pin(?! ?code)",
    "[th]?otp|2 ?fa|mfa|one time (code|pass\\w*)",
    "(verification|verify|security|auth\\w*|sms|login|recovery|backup|digit|factor) ?code",
    "cvv|cvc|csc|(card|cc) ?(number|num|no)|(credit|debit) ?card(?! (holder|name|type|exp))",
    "api ?key|secret",
    "wachtwoord|hasło|lösenord|\\w*prüfnummer|(sicherheits|bestätigungs)code|(kredit)?kartennummer|cryptogramme",
    "c[oó]digo de (segur|verifica)\\S*|code de (sécurité|vérification)|num[eé]ro de carte|n[uú]mero d[eo] (tarjeta|cartão)",
  ].join("|")})(?![a-z])|${UNSPACED_SECRET_WORDS}`,
);
const CARD_NUMBER =
  /(?<![\w.-]|\d )(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d\d(?:[ -]?\d){12}|3[47]\d\d(?:[ -]?\d){11})(?![\w-]|\.\d)/g;

/** Fields that have held a secret: a "show password" button does not make it less of one. */
const knownSecrets = new WeakSet<Element>();

/** Whether the field holds a password, a one-time code or a card's number or security code. */
export function isSecret(element: Element): boolean {
  if (knownSecrets.has(element)) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password" || SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "")) {
    knownSecrets.add(element);
    return true;
  }
  if (!TEXT_INPUTS.has(element.type)) return false;
  return (
    /^(disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security")) ||
    SECRET_WORDS.test(wordsAbout(element)) ||
    looksLikeCodeEntry(element) ||
    maskCardNumbers(element.value) !== element.value
  );
}

/** A row of one-character boxes, or a short numeric field for a "code" that is not an address's or an offer's. */
function looksLikeCodeEntry(input: HTMLInputElement): boolean {
  const isNumeric = input.inputMode === "numeric" || input.type !== "text" || /\\d|0-9/.test(input.pattern);
  if (input.maxLength === 1) {
    let boxes = 1;
    for (
      let above = input.parentElement, left = 4;
      above && left > 0 && boxes < 4;
      above = above.parentElement, left--
    )
      boxes = above.querySelectorAll("input[maxlength='1']").length;
    return boxes >= 4 && boxes <= 10 && (isNumeric || /^\d$/.test(input.value));
  }
  const about = isNumeric && input.maxLength >= 4 && input.maxLength <= 8 ? wordsAbout(input) : "";
  return (
    /\bcode\b/.test(about) &&
    !/post|zip|pin code|area|country|dial|sort|bank|promo|coupon|product/.test(about)
  );
}

/** What the page calls a field. Not `nameOf`, which asks for the values of fields inside labels. */
function wordsAbout(input: HTMLInputElement): string {
  const scope = input.getRootNode() as Partial<Document>;
  // A code is often typed into a row of one-character boxes, of which only the group is labelled.
  const group = input.maxLength === 1 ? input.closest("fieldset, [role=group]") : null;
  const named = group ? [input, group] : [input];
  const labels = named.flatMap((element) => [
    ...labelsOf(element),
    element.querySelector("legend"),
    ...(element.getAttribute("aria-labelledby")?.split(/\s+/) ?? []).map((id) => scope.getElementById?.(id)),
  ]);
  const isLabelled = labels.some(Boolean) || input.placeholder !== "" || input.hasAttribute("aria-label");
  return named
    .flatMap((element) =>
      ["name", "id", "aria-label", "placeholder"].map((name) => element.getAttribute(name)),
    )
    .concat(isLabelled ? labels.map((label) => label?.textContent ?? null) : wordsBefore(input))
    .join(" , ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\s_-]+/g, " ")
    .toLowerCase();
}

/** The short text just ahead of a field, which a person takes for its label. */
function wordsBefore(input: HTMLInputElement): string {
  for (const part of [input, input.parentElement]) {
    let before = part?.previousSibling;
    while (before && !(before instanceof Element) && !before.textContent?.trim())
      before = before.previousSibling;
    if (!before) continue;
    const isOther = before instanceof Element && matches(before, "h1, h2, h3, a, script, :has(input)");
    return !isOther && (before.textContent ?? "").length <= LONGEST_LABEL ? (before.textContent ?? "") : "";
  }
  return "";
}

/** `text` without the numbers in it that pass a payment card's check digit. */
export function maskCardNumbers(text: string): string {
  return text.replace(CARD_NUMBER, (number) => {
    const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
    const sum = digits.reduce((total, digit, at) => total + (at % 2 ? (digit * 2) % 9 || digit : digit), 0);
    return sum % 10 === 0 ? MASK : number;
  });
}

/** The value of a control as a person reads it, masked if it is a secret. */
export function valueOf(element: Element): string | undefined {
  const value = rawValue(element);
  if (!value) return value;
  return isSecret(element) ? MASK : maskCardNumbers(value);
}

function rawValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  const role = roleOf(element);
  const spoken = RANGES.has(role) ? ariaOf(element, "aria-valuetext") : null;
  if (spoken) return spoken;
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return VALUELESS_INPUTS.has(element.type) ? undefined : element.value;
  }
  if (element instanceof HTMLProgressElement) return element.position < 0 ? undefined : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (RANGES.has(role)) return ariaOf(element, "aria-valuenow") ?? undefined;
  if (role === "listbox") {
    return [...element.querySelectorAll("[role=option][aria-selected=true]")].map(nameOf).join(", ");
  }
  if (!(element instanceof HTMLElement)) return undefined;
  if (role === "combobox" && !element.isContentEditable) {
    const field = element.querySelector("input:not([type=hidden])");
    if (field) return valueOf(field);
    const shown = element.innerText;
    const options = element.querySelector<HTMLElement>("[role=listbox]")?.innerText ?? "";
    return squeeze(shown.replace(options, ""));
  }
  const isEditor = role === "textbox" || role === "searchbox" || isEditingHost(element);
  return isEditor ? element.innerText.replace(/\n+$/, "") : undefined;
}

function flag(element: Element, attribute: string): boolean | "mixed" | undefined {
  const value = ariaOf(element, attribute)?.toLowerCase();
  if (value === "true" || value === "false") return value === "true";
  return value === "mixed" ? value : undefined;
}

export function isDisabled(element: Element): boolean {
  if (isAriaDisabled(element)) return true;
  return element.localName === "a"
    ? isDrawnDisabled(element)
    : matches(element, ":disabled, select:disabled option");
}

/** A link has no attribute for it, so style sheets have a class. */
function isDrawnDisabled(link: Element): boolean {
  return matches(link, ".disabled, .disabled > *") && getComputedStyle(link).pointerEvents === "none";
}

const isAriaDisabled = perPass((element: Element): boolean => {
  if (ariaOf(element, "aria-disabled") !== null) return flag(element, "aria-disabled") === true;
  const parent = flatParent(element);
  return parent !== null && isAriaDisabled(parent);
});

export function isReadOnly(element: Element): boolean {
  const native =
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !/^(checkbox|radio|range|color|file)$/.test(element.type));
  return (native && element.readOnly) || flag(element, "aria-readonly") === true;
}

/** Undefined for an element that cannot be checked. */
export function checkedOf(element: Element): boolean | "mixed" | undefined {
  if (isTickBox(element)) {
    // A widget that cancels the click of its unseen box keeps the state in ARIA alone.
    const stated = element.hasAttribute("role") ? flag(element, "aria-checked") : undefined;
    if (stated !== undefined && element.offsetWidth <= 1) return stated;
    return element.type === "checkbox" && element.indeterminate ? "mixed" : element.checked;
  }
  return flag(element, "aria-checked") ?? (CHECKABLE.has(roleOf(element)) ? false : undefined);
}

/** Undefined for an element that does not expand. */
export function expandedOf(element: Element): boolean | undefined {
  const details = element.localName === "summary" ? element.parentElement : element;
  if (details instanceof HTMLDetailsElement) return details.open;
  const expanded = flag(element, "aria-expanded");
  if (expanded !== undefined) return expanded === true;
  return (element as HTMLButtonElement).popoverTargetElement?.matches(":popover-open");
}

/** The states that hold, such as "checked", "disabled" and "level=2". */
export function statesOf(element: Element): string[] {
  const states: string[] = [];
  const add = (state: string, holds: unknown): void => {
    if (holds) states.push(state);
  };
  const hasAria =
    hasInternals(element) ||
    element.getAttributeNames().some((name) => name === "role" || name.startsWith("aria-"));
  const token = (attribute: string): string | undefined => {
    const value = hasAria ? ariaOf(element, attribute)?.toLowerCase() : undefined;
    return value && value !== "false" ? value : undefined;
  };
  const tag = element.localName;
  const isField = tag === "input" || tag === "select" || tag === "textarea";

  const checked = hasAria || tag === "input" ? checkedOf(element) : undefined;
  add(checked === "mixed" ? checked : checked ? "checked" : "unchecked", checked !== undefined);
  add("pressed", token("aria-pressed") === "true");
  add("mixed", token("aria-pressed") === "mixed");
  add(
    "selected",
    element instanceof HTMLOptionElement ? element.selected : token("aria-selected") === "true",
  );
  const expanded = hasAria || tag !== "a" ? expandedOf(element) : undefined;
  add(expanded ? "expanded" : "collapsed", expanded !== undefined);
  add("disabled", isDisabled(element));
  add("readonly", (hasAria || isField) && isReadOnly(element));
  add("required", (isField && element.hasAttribute("required")) || token("aria-required") === "true");
  add("invalid", token("aria-invalid") || (isField && matches(element, ":user-invalid")));
  add("multiple", (isField && element.hasAttribute("multiple")) || token("aria-multiselectable") === "true");
  add("current", token("aria-current"));
  add("busy", token("aria-busy") === "true");
  add("modal", token("aria-modal") === "true" || (tag === "dialog" && matches(element, ":modal")));
  add("ascending", token("aria-sort") === "ascending");
  add("descending", token("aria-sort") === "descending");
  const focused = focusIn(document);
  add("focused", element === focused && element !== document.body);
  add("active", hasAria && element.id && focused?.getAttribute("aria-activedescendant") === element.id);
  if ((hasAria || tag[0] === "h") && roleOf(element) === "heading") {
    const level = Math.trunc(Number(element.getAttribute("aria-level")));
    states.push(`level=${level > 0 && level < 100 ? level : Number(tag[1]) || 2}`);
  }
  return states;
}

const focusIn = perPass((_: Document) => focusedElement());
