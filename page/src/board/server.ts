// The board's side of `crates/cli/src/watch`.

/** Two processes may each hold a session of one name. */
export interface Address {
  holder: number;
  session: string;
}

export interface Status extends Address {
  source: string;
  url: string | null;
  title: string | null;
  last_action: { command: string; target: string | null; failed: string | null } | null;
  busy: boolean;
  idle_seconds: number;
  waiting: Confirmation[];
}

interface Confirmation {
  id: number;
  kind: "danger" | "gesture" | "files";
  cmd: string;
  args: object | null;
  summary: string;
  url: string;
  expires_in_ms: number;
}

export type Waiting = Address & Confirmation;

export interface Answer {
  approve: boolean;
  dangerAutoOkMs?: number;
  files?: string[];
}

export interface Board {
  sessions: Status[];
  /** The processes that did not answer. */
  silent: number[];
}

export interface Glimpse {
  picture: { base64: string } | null;
  problem: string | null;
  error_count: number;
  errors: string[];
}

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Kept for this tab alone. A header holds only ASCII, and so does every right token. */
export function setToken(tokenOrLink: string): void {
  sessionStorage.setItem("token", tokenOrLink.replace(/^.*#token=|[^!-~]/gs, ""));
}

/** Takes it out of the address too, where a shared screen would show it. */
export function takeTokenFromAddress(): void {
  if (!location.hash.startsWith("#token=")) return;
  setToken(location.hash);
  history.replaceState(null, "", location.pathname);
}

async function request<T>(path: string, query?: object): Promise<T> {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` };
  const response = await fetch(path, {
    headers,
    ...(query && { method: "POST", body: JSON.stringify(query) }),
  });
  const body = await response.json();
  if (!response.ok) throw new Refused(response.status, body.detail);
  return body;
}

export function readBoard(paced: boolean): Promise<Board> {
  return request(paced ? "/v1/board?paced" : "/v1/board");
}

export function glanceAt({ holder, session }: Address): Promise<Glimpse> {
  return request(`/v1/holders/${holder}`, { ask: "glance", session });
}

export function answer({ holder, session, id }: Waiting, given: Answer): Promise<unknown> {
  return request(`/v1/holders/${holder}`, { ask: "answer", session, id, answer: given });
}
