const LOOSE = /[\t\n\f\r]|^ | $| {2}/;

/** Collapses and trims ASCII white space. A no-break space is content. */
export function squeeze(text: string): string {
  return LOOSE.test(text) ? text.replace(/[\t\n\f\r ]+/g, " ").replace(/^ | $/g, "") : text;
}

export function isBlank(text: string): boolean {
  return !/[^\t\n\f\r ]/.test(text);
}

/** A set written as a space-separated list. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** `text` as the CSS `text-transform` value draws it. */
export function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (letter) => letter.toUpperCase());
}

/** A word in a class or id that marks an error or status message. */
export const ERROR_WORD =
  /(?<![a-z])(?<!no-?)(errors?|err(?=[-_])|invalid|danger|alert|toast|snackbar)(?![a-z])|Error/;
