// File inputs. The engine's chooser sets the files, so the page gets trusted events and reads them from disk.

import { matches } from "../aria/native";
import { allElements, flatClosest } from "../dom";
import { AgentError } from "../errors";
import { describe } from "../identity";
import { nextTask } from "../lifecycle";
import { listen } from "../listeners";
import { arm, armedGuard, standDown } from "./guard";
import { enabled, preflight } from "./preflight";
import { elementAt, type Point, pointsOn, reach } from "./reach";
import { type Aimed, hold, MET, setGoal, turnTo } from "./subject";

/** The names that an input last took. Pages empty theirs at once, and some never put it in the document. */
let taken: string[] | undefined;

listen("input", (event) => {
  const input = event.composedPath()[0];
  if (input instanceof HTMLInputElement && input.files) taken = namesIn(input);
});

function isFileInput(element: Element): element is HTMLInputElement {
  return matches(element, "input[type=file]");
}

function namesIn(input: HTMLInputElement): string[] {
  return [...(input.files ?? [])].map((file) => file.name);
}

/**
 * A chooser opens only during real input, and a file input is often hidden. So for one, this returns any point
 * of the frame: a press there is kept from the page and opens the chooser. Anything else is to be clicked.
 */
export async function prepareUpload(request: Aimed & { names: string[] }): Promise<Point | undefined> {
  const { names } = request;
  const found = hold(request, { fits: isFileInput });
  const inside = allElements(found).filter(isFileInput);
  const input = [found, found.closest("label")?.control, inside.length === 1 ? inside[0] : undefined].find(
    (it) => it && isFileInput(it),
  ) as HTMLInputElement | undefined;
  taken = undefined;
  setGoal(
    input ?? found,
    (it) => {
      const held = taken ?? (isFileInput(it) ? namesIn(it) : undefined);
      if (!held) return { verdict: "unknown", note: "the page's file chooser took the files" };
      const isSame = held.join("/").normalize() === names.join("/").normalize();
      return isSame ? MET : { verdict: "unmet", note: `${describe(it)} did not take the files` };
    },
    false,
  );
  if (!input) return undefined;
  preflight(input, [enabled]);
  if (names.length > 1 && !input.multiple)
    throw new AgentError("INVALID_ARGS", `${describe(input)} takes one file`);
  turnTo(input);
  // A press outside a popover would close it.
  const popover = flatClosest(input, (above) => matches(above, ":popover-open"));
  const grid = [0.5, 0.02, 0.9].flatMap((x) =>
    [0.5, 0.02, 0.9].map((y) => ({ x: Math.floor(x * innerWidth), y: Math.floor(y * innerHeight) })),
  );
  const points = () =>
    (popover ? pointsOn(popover) : grid).filter(
      (point) => !elementAt(point)?.matches("iframe, frame, object, embed, select"),
    );
  const point = await reach(popover ?? document.documentElement, { checks: [], points, scrolls: [] });
  arm(() => {
    // The engine would skip the events for a path that the input holds, though the file may have changed.
    if (namesIn(input).join("/") === names.join("/")) input.value = "";
    input.click();
    return false;
  });
  return point;
}

export async function chooserOpened(): Promise<void> {
  await armedGuard().arrival("pointerup", 1);
  // The release and the click are dispatched in one task.
  await nextTask();
  standDown();
}
