// Keeps a page that reports in a tight loop from loading the host.

import { min, now, quietly, setTimeout } from "./builtins";

/** As many as the event log holds. */
const BURST = 5000;
const PER_SECOND = 200;
const KEPT_LAST = 20;

export class Throttle {
  private allowance = BURST;
  private lastCall = 0;
  private dropped = 0;
  private isStating = false;
  /** A ring of the latest reports that `pass` held back. */
  private held: (() => void)[] = [];
  private heldCount = 0;

  constructor(
    private readonly what: string,
    private readonly state: (loss: string) => void,
  ) {}

  /** Whether one more report may go out. A large one should give its `weight` in small ones. */
  admits(weight = 1): boolean {
    const time = now();
    const earned = this.allowance + ((time - this.lastCall) * PER_SECOND) / 1000;
    this.allowance = min(earned, BURST);
    this.lastCall = time;
    if (this.allowance >= weight) {
      this.allowance -= weight;
      return true;
    }
    this.dropped++;
    if (!this.isStating) void this.stateLosses();
    return false;
  }

  /** Makes the report if it is admitted, and else later if it turns out to be one of a flood's last. */
  pass(report: () => void): void {
    if (this.admits()) {
      this.heldCount = 0;
      report();
    } else {
      this.held[this.heldCount++ % KEPT_LAST] = report;
    }
  }

  /** Counts a report that turned out to be large as this many more. */
  charge(weight: number): void {
    this.allowance -= weight;
  }

  /** Once as soon as the page's loop ends, then each second while losses go on. */
  private async stateLosses(): Promise<void> {
    this.isStating = true;
    await undefined;
    const state = () => {
      this.isStating = this.dropped > 0;
      if (!this.isStating) return;
      const { held, heldCount } = this;
      const kept = min(heldCount, KEPT_LAST);
      const lost = this.dropped - kept;
      this.dropped = this.heldCount = 0;
      this.held = [];
      if (lost > 0) this.state(`${lost} ${this.what} were dropped: the page made them too fast`);
      for (let at = heldCount - kept; at < heldCount; at++) quietly(held[at % KEPT_LAST] as () => void);
      setTimeout(state, 1000);
    };
    state();
  }
}
