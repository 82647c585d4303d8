// The agent's methods for `page_exec`. One that has a command's name gives that command's reply.

import { activationMethods } from "./activation";
import { cssMethods } from "./css";
import { documentMethods } from "./document";
import { domMethods } from "./dom";
import { ownProperties } from "./page-world";
import { selectionMethods } from "./selection";

export const execMethods = {
  ...selectionMethods,
  ...domMethods,
  ...cssMethods,
  ...documentMethods,
  ...activationMethods,
  "Runtime.getProperties": ownProperties,
};
