import { NO_TIMER, type Timer } from "../../../kernel/calendar.ts";
import { NO_ENTITY } from "../../../kernel/entities.ts";
import { Departure } from "../flow/outbox.ts";
import type { Line } from "../waiting/line.ts";
import type { Unit } from "./breakdowns.ts";
import type { Pool } from "./pool.ts";
import type { Task } from "./task.ts";

/** Where a claim stands. */
export const UNUSED = 0;
export const WAITING = 1;
export const HOLDING = 2;
/** Back in line, having lost its units. */
export const INTERRUPTED = 3;

/** One entity's request at one line: what it waits for, and then what it holds. A line reuses its claims. */
export class Claim {
  phase = UNUSED;
  entity = NO_ENTITY;
  priority = 0;
  mayPreempt = false;
  /** Higher ranks go first, and then lower tickets. */
  rank = 0;
  ticket = 0;
  /** When it entered its present phase. */
  since = 0;
  /** Its place among those waiting, or among the holders. */
  position = 0;
  patience: Timer = NO_TIMER;
  /** Units of each of the line's pools. */
  readonly wanted: number[];
  readonly taken: number[];
  /** Which units it holds, of those pools that tell theirs apart because they break down. */
  readonly units: Unit[] = [];
  /** The work that the units are being used for, if any. */
  task: Task | undefined = undefined;
  readonly departure: Departure;

  constructor(
    readonly line: Line,
    readonly id: number,
    pools: number,
  ) {
    this.wanted = new Array(pools).fill(0);
    this.taken = new Array(pools).fill(0);
    this.departure = new Departure(line, id);
  }

  get isEmpty(): boolean {
    return this.taken.every((count) => count === 0);
  }

  get isInterruptible(): boolean {
    return this.phase === HOLDING && this.task?.isUnderway === true;
  }

  precedes(other: Claim): boolean {
    return this.rank > other.rank || (this.rank === other.rank && this.ticket < other.ticket);
  }

  wantedOf(pool: Pool): number {
    return this.wanted[this.line.needs.pools.indexOf(pool)] ?? 0;
  }

  takenOf(pool: Pool): number {
    return this.taken[this.line.needs.pools.indexOf(pool)] ?? 0;
  }
}
