import type { Party } from "./party.ts";
import { type Entry, OTHER, type Present } from "./present.ts";

/** Prompts that follow one another in the line. It stays at the head until the last of them is dispatched. */
class Burst implements Entry {
  next: Entry | undefined = undefined;
  readonly kind = OTHER;
  isCancelled = false;
  left = 0;
  private readonly party: Party;
  private readonly token: number;

  constructor(party: Party, token: number) {
    this.party = party;
    this.token = token;
  }

  dispatch(present: Present): void {
    this.countOff(present);
    this.party.timerFired(this.token);
  }

  /** @inline */
  countOff(present: Present): void {
    if (--this.left === 0) present.remove(this);
  }
}

/** Timers with no delay and one token. Each is a dispatch of its own, but any number in a row take the memory of one. */
export class Prompts {
  private latest: Burst;

  constructor(
    private readonly present: Present,
    private readonly party: Party,
    private readonly token: number,
  ) {
    this.latest = new Burst(party, token);
  }

  /** @inline */
  add(): void {
    this.addSeveral(1);
  }

  /** `count` must be 1 or more. @inline */
  addSeveral(count: number): void {
    if (this.latest.left > 0 && this.latest.next !== undefined) this.latest = new Burst(this.party, this.token);
    if (this.latest.left === 0) this.present.push(this.latest);
    this.latest.left += count;
  }

  /**
   * For a `timerFired` that has nothing left to do. If the very next thing to happen is another of the latest row of prompts,
   * takes that step and returns true, and the caller does its work.
   * @inline
   */
  takeNext(): boolean {
    const { latest, present } = this;
    if (present.takeStep(latest) === false) return false;
    latest.countOff(present);
    this.party.resume();
    return true;
  }

  /** Takes back one of the latest row of prompts, which must still have one pending. */
  withdraw(): void {
    if (--this.latest.left > 0) return;
    this.present.cancel(this.latest);
    this.latest = new Burst(this.party, this.token);
  }
}
