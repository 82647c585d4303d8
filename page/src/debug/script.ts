// Prepares a caller's script, and runs it in a child frame.

import { AgentError } from "../errors";
import type { Settings } from "../probe/protocol";
import { type Script, settle } from "../probe/settle";
import { describe } from "./element";
import { runInProbe } from "./probe-line";

/** How many of a script's last statement boundaries may be where its last statement starts. */
const MAX_BOUNDARIES = 1000;
const SPACE_AND_COMMENTS = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.source;
const BOUNDARY = new RegExp(`(?:^|[;}\n])${SPACE_AND_COMMENTS}`, "g");
const DECLARATION = /^(?:async\s+function|function|class|let)\b/;
const BRANCHING = /^(?:if|try|switch)\b/;
const INNER_BOUNDARY = new RegExp(`(?:[;{}:\n]|\\belse\\b|\\)(?= *[\\w$'"\`]))${SPACE_AND_COMMENTS}`, "g");
const MAX_INNER_BOUNDARIES = 100;
const BRANCH_END = /(?:;(?:\s|\/\/.*)*)?(?:}|\b(?:break|else)\b|$)/g;
const VALUE = "agentDockValue";
const MAY_CONTINUE = /^[([+\-/`]/;

// A page's policy against `eval` does not bind this world. Making a function runs none of it.
const AsyncFunction = (async () => {}).constructor as (body: string) => Script;

function faultIn(body: string): Error | undefined {
  try {
    AsyncFunction(body);
  } catch (thrown) {
    return thrown as Error;
  }
  return undefined;
}

const parses = (body: string) => !faultIn(body);

/** The source as the body of an async function that returns the value of its last expression. */
export function functionBody(source: string): string {
  const code = source.replace(/;[;\s]+$/, ";");
  const starts = [...code.matchAll(BOUNDARY)].map((match) => match.index + match[0].length);
  // The engine's parser is the judge, so a boundary inside a string, a comment or a block fails a test.
  for (const [index, at] of starts.entries()) {
    if (index > 0 && index < starts.length - MAX_BOUNDARIES) continue;
    const [before, last] = [code.slice(0, at), code.slice(at)];
    if (last === "" || last[0] === ";" || !parses(`if (0) return ${last}\nelse;`)) continue;
    const isDeclaration = index > 0 && DECLARATION.test(last);
    const continuesBefore = MAY_CONTINUE.test(last) && parses(`${before}\n* 1`);
    const isInComment = parses(`${before}!`);
    const body = `${before}return ${last}`;
    if (!isDeclaration && !continuesBefore && !isInComment && parses(before) && parses(body)) return body;
  }
  const fault = faultIn(source);
  if (!fault) return withBranchValue(code, starts.slice(-MAX_BOUNDARIES));
  // Past the end of the source, the parser would blame the function's own closing brace.
  const endsEarly = fault.message.includes("'}'") && faultIn(`${source}\n@`)?.message.includes("'@'");
  const { name } = fault;
  const message = endsEarly ? "Unexpected end of script" : fault.message;
  throw new AgentError("SCRIPT_ERROR", `${name}: ${message}`, { details: { name, message } });
}

/** Where the code ends in `if`, `try` or `switch`, has it return the last expression of the branch that ran. */
function withBranchValue(code: string, starts: number[]): string {
  const isBranching = (at: number) =>
    BRANCHING.test(code.slice(at)) && parses(code.slice(0, at)) && parses(`do ${code.slice(at)}\nwhile (0)`);
  const last = starts.find(isBranching);
  if (last === undefined) return code;
  const finish = code.lastIndexOf("finally");
  const limit = finish > last && parses(`try {} ${code.slice(finish)}`) ? finish : code.length;
  const candidates = [...code.slice(0, limit).matchAll(INNER_BOUNDARY)].map((it) => it.index + it[0].length);
  let noted = code;
  for (const at of candidates
    .filter((it) => it > last)
    .slice(-MAX_INNER_BOUNDARIES)
    .reverse()) {
    const end = endOfClosingExpression(noted, at);
    if (end) noted = `${noted.slice(0, at)}${VALUE} = (${noted.slice(at, end)}\n)\n${noted.slice(end)}`;
  }
  return `${noted}\n; var ${VALUE}; return ${VALUE}`;
}

/** Where it ends, if an expression starts here as a statement of the script's own, and the last of its branch. */
function endOfClosingExpression(code: string, at: number): number | undefined {
  const [before, rest] = [code.slice(0, at), code.slice(at)];
  const mayContinue = MAY_CONTINUE.test(rest) && !/[;{:]\s*$/.test(before);
  if (mayContinue || rest[0] === "{" || DECLARATION.test(rest)) return undefined;
  if (parses(`${before}@${rest}`)) return undefined;
  const ends = [...rest.matchAll(BRANCH_END)].slice(0, MAX_INNER_BOUNDARIES).map(({ index }) => index);
  const length = ends.find((end) => parses(`(${rest.slice(0, end)}\n)`));
  // Only a statement of this very function can leave the label.
  return length && parses(`${VALUE}: {${before}break ${VALUE}\n${rest.slice(length)}\n}`)
    ? at + length
    : undefined;
}

/** Runs it in the page's world if the frame's policy leaves a way, else in this one. */
export async function runScript({
  source,
  settings,
}: {
  source: string;
  settings: Settings;
}): Promise<{ outcome: string; isolated: boolean }> {
  const body = functionBody(source);
  const script = `(async function () {${body}\n})`;
  const outcome = (await runInProbe(script, settings)) ?? (await runInProbe(compiledBy(script), settings));
  if (outcome !== undefined) return { outcome, isolated: false };
  // A frame without scripts has no timers to wait on.
  return {
    outcome: await settle(AsyncFunction(body), { ...settings, mayNavigate: false }, describe),
    isolated: true,
  };
}

/** A script element that has left the function on itself, if the policy allows inline scripts or has a nonce. */
function compiledBy(script: string): HTMLScriptElement {
  const element = document.createElement("script");
  element.nonce = [...document.scripts].find(({ nonce }) => nonce)?.nonce ?? "";
  element.append(`document.currentScript.compiled = ${script}`);
  document.documentElement.append(element);
  element.remove();
  return element;
}
