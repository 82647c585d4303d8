// A command that waits for the person's approval.

import { duration, Piece, setText, shortName } from "./parts";
import { type Answer, answer, type Waiting } from "./server";

const COVER_MS = 5 * 60 * 1000;
const MAX_ARGUMENT_CHARS = 4000;

export class Card extends Piece {
  constructor(private readonly request: Waiting) {
    super("card");
    const { session, cmd, summary, url, args, kind } = request;
    this.root.ariaLabel = `${cmd} in ${session}`;
    setText(this.part(".name"), shortName(session));
    setText(this.part(".command"), cmd);
    setText(this.part(".summary"), summary);
    setText(this.part(".url"), url);
    setText(this.part(".arguments"), described(args));
    this.part(".paths").hidden = kind !== "files";
    this.part(".cover").hidden = kind !== "danger";
    this.part(".deny").onclick = () => this.send({ approve: false });
    this.part(".cover").onclick = () => this.send({ approve: true, dangerAutoOkMs: COVER_MS });
    this.part(".approve").onclick = () => {
      const field = this.part<HTMLTextAreaElement>(".paths");
      const files = field.value.split("\n").flatMap((line) => line.trim() || []);
      if (field.hidden || field.reportValidity()) this.send({ approve: true, files });
    };
  }

  show({ expires_in_ms }: Waiting): void {
    setText(this.part(".expiry"), `denied in ${duration(Math.ceil(expires_in_ms / 1000))}`);
  }

  private async send(given: Answer): Promise<void> {
    const buttons = this.part<HTMLFieldSetElement>("fieldset");
    buttons.disabled = true;
    try {
      await answer(this.request, given);
    } catch (error) {
      setText(this.part(".failed"), (error as Error).message);
      buttons.disabled = false;
    }
  }
}

function described(args: object | null): string {
  const lines = Object.entries(args ?? {}).filter(([, value]) => value !== null);
  const text = lines.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join("\n");
  const omitted = text.length - MAX_ARGUMENT_CHARS;
  return omitted > 0 ? `${text.slice(0, MAX_ARGUMENT_CHARS)}… (${omitted} more characters)` : text;
}
