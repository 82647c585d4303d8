import { aimDrop, beginDrag, dragged, drop, endDrag, prepareDrop } from "./drag";
import { shield, standDown } from "./guard";
import {
  blur,
  checkFrame,
  expectKeys,
  focus,
  focusFrame,
  holdsFocus,
  keyArrived,
  keyed,
  prepareBlur,
} from "./keyboard";
import { chooseNative } from "./options";
import {
  aim,
  aimAt,
  aimRelease,
  aimThroughFrame,
  centreFrame,
  clickDirectly,
  clicked,
  hovered,
  pressed,
} from "./pointer";
import { prepareScroll, scrollByScript, scrolled, scrollIntoView } from "./scroll";
import { findOption, findSurplus, isLeftOpen, isListOpen, prepareSelect } from "./select";
import { quiet, trackWork } from "./settle";
import { nudges, shortfall } from "./stepper";
import { readBack, readBackNow } from "./subject";
import { sweepGestures } from "./sweep";
import {
  commitEdit,
  insertText,
  prepareFill,
  prepareFilter,
  prepareInsertion,
  replaceAndReadBack,
  replaceText,
} from "./text";
import { prepareToggle } from "./toggle";
import { prepareTyping, prepareTypingInCell } from "./typing";
import { chooserOpened, prepareUpload } from "./upload";

export const actMethods = {
  ...{ checkFrame, focusFrame, keyArrived, prepareBlur, blur, prepareInsertion, insertText, commitEdit },
  ...{ prepareTypingInCell, holdsFocus, nudges },
  ...{ shield, standDown, readBack, readBackNow, trackWork, quiet, sweepGestures },
  ...{ aim, aimAt, aimThroughFrame, aimRelease, pressed, clicked, clickDirectly, hovered, prepareToggle },
  ...{ focus, expectKeys, keyed, prepareFill, replaceText, replaceAndReadBack, shortfall, prepareTyping },
  ...{ prepareSelect, chooseNative, isListOpen, findOption, findSurplus, isLeftOpen, prepareFilter },
  ...{ centreFrame, prepareScroll, scrollByScript, scrolled, scrollIntoView },
  ...{ prepareDrop, beginDrag, dragged, aimDrop, drop, endDrag },
  ...{ prepareUpload, chooserOpened },
};
