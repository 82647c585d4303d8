import { receipt } from "./guard";
import { aim, aimThroughFrame } from "./pointer";
import { expectKeys, focusField, focusForKeys, replaceText } from "./text";

export const actMethods = {
  aim,
  aimThroughFrame,
  expectKeys,
  focusField,
  focusForKeys,
  receipt,
  replaceText,
};
