// Runs a caller's script to its end.

import { Promise, setTimeout } from "./builtins";
import { type Describe, encode, encodeThrown } from "./encode";
import type { Settings } from "./protocol";

export type Script = () => unknown;

/** Core's `Outcome`, as JSON. */
export async function settle(
  script: Script,
  { limits, mayNavigate }: Settings,
  describe: Describe,
): Promise<string> {
  let outcome: string;
  try {
    const value = await script();
    outcome = value === undefined ? '"undefined"' : `{"value":${encode(value, limits, describe)}}`;
  } catch (thrown) {
    outcome = `{"thrown":${encodeThrown(thrown)}}`;
  }
  // A navigation that the script asked for reaches the host before this answer does.
  if (mayNavigate) await new Promise((resolve) => setTimeout(resolve));
  return outcome;
}
