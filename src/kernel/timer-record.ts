import type { Party } from "./party.ts";
import type { Entry } from "./present.ts";

/** A timer as the calendar keeps it. Records are reused. */
export class TimerRecord {
  time = Number.POSITIVE_INFINITY;
  /** Breaks ties: it counts the insertions before this one. */
  order = 0;
  /** The next in its bucket, or among the free records. */
  next: TimerRecord | undefined = undefined;
  token = 0;
  /** Counts the uses of its index, so that a stale handle does not match. */
  generation = 0;
  /** A cancelled timer stays where it is until it is reached or swept out. */
  isCancelled = false;
  /** Present while the timer, set for the present time, waits in that line. */
  entry: Entry | undefined = undefined;

  constructor(
    public index: number,
    public owner: Party,
  ) {}

  precedes(other: TimerRecord): boolean {
    return this.time < other.time || (this.time === other.time && this.order < other.order);
  }
}
