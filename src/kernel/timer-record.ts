import type { Party } from "./party.ts";
import type { Errand } from "./present.ts";
import type { Timers } from "./timers.ts";

/** The states of a record. A cancelled timer stays in the wheel until it is reached or swept out. */
export const FREE = 0;
export const IN_FUTURE = 1;
export const IN_PRESENT = 2;
export const CANCELLED = 3;

/** A timer as the calendar keeps it. Its owner reuses the record. */
export class TimerRecord {
  time = Number.POSITIVE_INFINITY;
  /** Breaks ties: it counts the insertions before this one. */
  order = 0;
  /** The next in its bucket, or among its owner's free records. */
  next: TimerRecord | undefined = undefined;
  state = FREE;
  id = 0;
  token = 0;
  /** Its place in the line for the present, once it has needed one. */
  entry: Errand | undefined = undefined;

  constructor(
    readonly owner: Timers,
    readonly party: Party,
    /** Its place among its owner's records. */
    public index: number,
  ) {}

  /** @inline */
  get isPending(): boolean {
    return this.state === IN_FUTURE || this.state === IN_PRESENT;
  }

  /** @inline */
  precedes(other: TimerRecord): boolean {
    return this.time < other.time || (this.time === other.time && this.order < other.order);
  }

  run(): void {
    this.owner.fire(this);
  }
}
