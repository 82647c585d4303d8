// What a page may do only in answer to a person. The host gives the frame that activation first.

import { AgentError } from "../errors";
import { describe } from "../identity";
import { pause } from "../lifecycle";
import { resolve } from "../locate";
import { fullscreen } from "./fullscreen";
import type { OnElement, Reply } from "./reply";

function refused(thrown: Error): never {
  throw new AgentError("ACTION_FAILED", `the engine refused: ${thrown.message}`);
}

async function play({ target, limitMs }: OnElement & { limitMs: number }): Promise<Reply> {
  const element = resolve(target);
  if (!(element instanceof HTMLMediaElement))
    throw new AgentError("ACTION_NOT_SUPPORTED", `${describe(element)} is neither audio nor video`);
  if (!element.srcObject && !element.src && !element.querySelector("source"))
    throw new AgentError("ACTION_FAILED", `${describe(element)} has no source`);
  const playing = await Promise.race([element.play().then(() => true, refused), pause(limitMs)]);
  if (playing) return { result: { playing } };
  // Or it would start after the caller has heard that it did not.
  element.pause();
  throw new AgentError("TIMEOUT", `${describe(element)} did not start to play in time`);
}

export const activationMethods = { "Browser.fullscreen": fullscreen, "Browser.play": play };
