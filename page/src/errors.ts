/** The codes of core's `ErrorCode` that a page can be the cause of. */
export type ErrorCode =
  | "ELEMENT_NOT_FOUND"
  | "ACTION_FAILED"
  | "ACTION_NOT_SUPPORTED"
  | "STALE_REF"
  | "AMBIGUOUS_TARGET"
  | "INVALID_ARGS"
  | "POLICY_DENIED"
  | "SCRIPT_ERROR"
  | "TIMEOUT"
  | "INTERNAL";

/** A failure that reaches the caller as it is written here. */
export class AgentError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly extra: { suggestion?: string; details?: object } = {},
  ) {
    super(message);
  }
}
