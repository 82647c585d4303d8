// Watches engine input arrive: stops it if it is about to land elsewhere, and says when it has all come.

import { focusedElement } from "../dom";
import { pause } from "../lifecycle";
import { isDeaf, listen } from "../listeners";
import { trackWork } from "./settle";
import type { PostState } from "./subject";

const GUARDED = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "keydown",
  "keypress",
  "keyup",
] as const;
/** These do not leave a shadow tree. */
const FORM_EVENTS = ["submit", "invalid"] as const;
type Heard = (typeof GUARDED)[number] | "pointermove" | "wheel";

/** Input that an idle page has not seen after this many pauses went to another frame, or nowhere. */
const PAUSES = 30;
const PAUSE_MS = 50;

/** What shows in a deaf document that input has come. Keys leave no such sign. */
const SIGNS: Partial<Record<Heard, string>> = {
  pointermove: ":hover",
  pointerdown: ":hover",
  pointerup: ":not(:active)",
};

export class Guard {
  /** How many presses were let through, and how many stopped. */
  passed = 0;
  stopped = 0;
  /** What the latest event of each type was aimed at. */
  readonly targets = new Map<string, Element[]>();
  /** What a person would have been told, such as why a form was not sent. */
  note: string | undefined;
  lastKey: KeyboardEvent | undefined;
  isSubmitted = false;
  /** Runs before the page hears of it. */
  onSubmit = () => {};
  /** How the field stood as its form was sent, if its `change` handler had rewritten it by then. */
  rewritten: PostState | undefined;
  isStopping = false;
  /** Sees each event that is not stopped first. True if it has kept the event from the page. */
  intercepts: (event: Event, target: Element) => boolean = () => false;
  private readonly counts = new Map<string, number>();
  private wake = () => {};

  /** `admits` judges each press. The rest of a press follows it: the page's response may rightly move that. */
  constructor(private readonly admits: (target: Element, guard: Guard) => boolean) {}

  hear(event: Event): void {
    const { type } = event;
    const target = event.composedPath()[0] as Element;
    if (type === "pointerdown" || type === "keydown") {
      this.isStopping = !this.admits(target, this);
      this[this.isStopping ? "stopped" : "passed"]++;
      if (event instanceof KeyboardEvent) this.lastKey = event;
      for (const root of event.composedPath().filter((it) => it instanceof ShadowRoot))
        for (const inner of FORM_EVENTS) root.addEventListener(inner, hearForm, true);
    }
    const isKept = !this.isStopping && this.intercepts(event, target);
    if (this.isStopping) event.preventDefault();
    if (this.isStopping || isKept) event.stopImmediatePropagation();
    else this.targets.set(type, [...(this.targets.get(type)?.slice(-3) ?? []), target]);
    this.counts.set(type, this.count(type) + 1);
    this.wake();
  }

  count(type: string): number {
    return this.counts.get(type) ?? 0;
  }

  /** Whether that many events have come, or `isOver` holds, before the page has been idle for too long. */
  async arrival(type: Heard, count: number, isOver = () => false): Promise<boolean> {
    const hasCome = () => this.count(type) >= count;
    if (isDeaf && !hasCome() && !isOver()) await this.infer(type, count);
    if (isDeaf) return hasCome();
    for (let pauses = 0; !hasCome() && !isOver() && pauses < PAUSES; pauses++) {
      const before = this.count(type);
      await new Promise<void>((resolve) => {
        this.wake = () => (hasCome() || isOver()) && resolve();
        pause(PAUSE_MS).then(resolve);
      });
      if (this.count(type) > before) pauses = 0;
    }
    return hasCome();
  }

  /** Without scripts nothing can move an element from under the input, so there is nothing to stop. */
  private async infer(type: Heard, count: number): Promise<void> {
    const sign = SIGNS[type];
    const shows = () => (sign ? document.documentElement.matches(sign) : document.hasFocus());
    let pauses = 0;
    do await pause(count);
    while (!shows() && ++pauses < PAUSES);
    if (!shows()) return;
    const target = sign ? [...document.querySelectorAll(":hover")].at(-1) : focusedElement();
    this.counts.set(type, count);
    this.targets.set(type === "pointerup" ? "click" : type, target ? [target] : []);
    this.passed = 1;
  }
}

let armed: Guard | undefined;

for (const type of [...GUARDED, "pointermove"] as const) listen(type, (event) => armed?.hear(event));

function hearForm({ type, target, isTrusted }: Event): void {
  if (!armed || !isTrusted) return;
  if (type === "submit") {
    armed.isSubmitted = true;
    armed.onSubmit();
    return;
  }
  const field = target as HTMLInputElement;
  // A page's own `checkValidity()` sends this event too.
  const pressed = armed.targets.get("click")?.at(-1)?.closest<HTMLButtonElement>("button, input");
  if (armed.lastKey?.key !== "Enter" && !/^(submit|image)$/.test(pressed?.type ?? "")) return;
  const label = field.labels?.[0]?.innerText.trim() || field.getAttribute("aria-label") || field.name;
  armed.note ??= `the field ${JSON.stringify(label)} is not valid: ${field.validationMessage}`;
}

for (const type of FORM_EVENTS) listen(type, hearForm);

/** Arms the guard for input that the host is about to send. */
export function arm(admits: (target: Element, guard: Guard) => boolean): Guard {
  armed = new Guard(admits);
  return armed;
}

export function armedGuard(): Guard {
  if (!armed) throw new Error("no input is expected");
  return armed;
}

/** Whether anything was stopped. */
export function standDown(): boolean {
  const stopped = armed?.stopped;
  armed = undefined;
  return Boolean(stopped);
}

/** For the frames that the input is not meant for. */
export function shield(): void {
  trackWork();
  arm(() => false);
}

/** Core's `Receipt`. */
export interface Receipt {
  /** "missed": this frame saw nothing. */
  arrival: "landed" | "stopped" | "missed";
  /** Whether all of it reached the element. */
  whole?: boolean;
  /** The element was replaced by its twin before the click was complete. */
  again?: boolean;
  /** The page's response to the press kept the rest of the click from the element. */
  is_broken_up?: boolean;
  /** The page has no more work in hand, and there is no state to read back. */
  is_final?: boolean;
  note?: string | undefined;
  post_state?: PostState | undefined;
}

export function arrivalAt({ passed, stopped }: Guard): Receipt["arrival"] {
  if (passed > 0) return "landed";
  return stopped > 0 ? "stopped" : "missed";
}
