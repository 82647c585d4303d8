// What a `page_exec` method answers, and how it says that something was cut.

import type { Query } from "../locate";

/** Core's `Executed`. */
export interface Reply {
  result: unknown;
  truncated?: boolean;
  note?: string;
}

export interface OnElement {
  target: Query;
}

/** For text that has no limit of its own. */
export const MAX_TEXT = 50_000;
const MARK = "...[truncated]";

/** At most `limit` characters, the mark included. */
export function cutTo(text: string, limit: number): string {
  return text.length > limit ? text.slice(0, limit - MARK.length) + MARK : text;
}

export function textReply(text: string, limit: number): Reply {
  if (text.length <= limit) return { result: text };
  return {
    result: cutTo(text, limit),
    truncated: true,
    note: `cut to ${limit} of ${text.length} characters`,
  };
}

export function listReply<T>(items: T[], limit: number, show: (item: T) => unknown): Reply {
  const result = items.slice(0, limit).map(show);
  if (items.length <= limit) return { result };
  return { result, truncated: true, note: `cut to ${limit} of ${items.length} entries` };
}
