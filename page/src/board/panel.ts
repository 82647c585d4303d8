// One session on the board.

import { counted, duration, Piece, setText, shortName } from "./parts";
import { type Glimpse, glanceAt, type Status } from "./server";

/** Pictures cost the agent's page time, so an idle session gets fewer. */
const PICTURE_MS = { active: 700, idle: 2000 };
const ACTIVE_SECONDS = 3;

export class Panel extends Piece {
  private glancedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly first: Status) {
    super("panel");
    this.root.ariaLabel = this.part(".name").title = first.session;
    setText(this.part(".name"), shortName(first.session));
    setText(this.part(".source"), first.source);
    const screen = this.part(".screen");
    screen.onclick = () => {
      screen.ariaPressed = String(this.root.classList.toggle("large"));
      screen.scrollIntoView({ block: "nearest" });
    };
  }

  show({ url, title, last_action: action, busy, idle_seconds: idle, waiting }: Status): void {
    const isActive = busy || idle < ACTIVE_SECONDS;
    setText(this.part(".title"), title);
    setText(this.part(".url"), url ?? "No window");
    this.part(".url").title = url ?? "";
    const state = waiting.length > 0 ? "waiting" : isActive ? "working" : "idle";
    setText(this.part(".state"), state === "idle" ? `idle ${duration(idle)}` : state);
    this.part(".state").className = `state ${state}`;
    setText(this.part(".command"), action?.command ?? "none");
    setText(this.part(".target"), action?.target);
    setText(this.part(".failed"), action?.failed);
    const isDue = performance.now() - this.glancedAt > PICTURE_MS[isActive ? "active" : "idle"];
    if (isDue && this.isInView()) this.glance();
  }

  private isInView(): boolean {
    const { top, bottom } = this.root.getBoundingClientRect();
    return !document.hidden && bottom > 0 && top < innerHeight;
  }

  private async glance(): Promise<void> {
    this.glancedAt = Number.POSITIVE_INFINITY;
    try {
      this.showGlimpse(await glanceAt(this.first));
    } catch {
      setText(this.part(".problem"), "This picture is out of date.");
    }
    this.glancedAt = performance.now();
  }

  private showGlimpse({ picture, problem, error_count, errors }: Glimpse): void {
    const image = this.part<HTMLImageElement>("img");
    const source = picture && `data:image/jpeg;base64,${picture.base64}`;
    if (source && source !== image.src) Object.assign(image, { src: source, hidden: false });
    setText(this.part(".problem"), problem);
    setText(this.part(".error-count"), error_count > 0 ? counted(error_count, "console error") : "");
    const list = this.part(".errors");
    if (list.textContent === errors.join("")) return;
    const item = (text: string) =>
      Object.assign(document.createElement("li"), { textContent: text, title: text });
    list.replaceChildren(...errors.map(item));
  }
}
