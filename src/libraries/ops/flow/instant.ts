import type { Kernel } from "../../../kernel/kernel.ts";

interface Errand {
  readonly component: number;
  readonly action: () => void;
  next: Errand | undefined;
}

class Errands {
  first: Errand | undefined = undefined;
  private last: Errand | undefined = undefined;

  add(component: number, action: () => void): void {
    const errand = { component, action, next: undefined };
    if (this.first && this.last) this.last.next = errand;
    else this.first = errand;
    this.last = errand;
  }

  take(): Errand | undefined {
    const errand = this.first;
    this.first = errand?.next;
    return errand;
  }
}

/**
 * Puts off decisions until all else at the present time has happened, so that they do not depend on the order in which
 * timers were set. They are taken one at a time, and what each sets moving comes to rest before the next.
 */
export class Instant {
  private readonly settlements = new Errands();
  private readonly verdicts = new Errands();
  private isScheduled = false;
  private readonly wake = (): void => this.proceed();

  constructor(private readonly kernel: Kernel) {}

  /** For taking units back and handing them out. */
  whenQuiet(component: number, action: () => void): void {
    this.settlements.add(component, action);
    this.schedule();
  }

  /** For turning entities away, once no more room can come of this instant. */
  lastOfAll(component: number, action: () => void): void {
    this.verdicts.add(component, action);
    this.schedule();
  }

  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    this.kernel.schedule(this.kernel.now, this.wake);
  }

  private proceed(): void {
    const { kernel, settlements, verdicts } = this;
    const errand = kernel.calendar.nextTime > kernel.now ? (settlements.take() ?? verdicts.take()) : undefined;
    if (errand) {
      kernel.activity.blame(errand.component);
      errand.action();
    }
    this.isScheduled = false;
    if (settlements.first || verdicts.first) this.schedule();
  }
}
