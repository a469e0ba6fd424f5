import { NO_ENTITY } from "../../../kernel/entities.ts";
import { NO_TIMER, type Timer } from "../../../kernel/timers.ts";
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
  since = Number.NaN;
  /** Its place among those waiting, or among the holders. */
  position = 0;
  /** Its neighbours in the queue. Once it is over, `next` is another that its line can use again. */
  previous: Claim | undefined = undefined;
  next: Claim | undefined = undefined;
  patience: Timer = NO_TIMER;
  /** Which of the line's alternative pools it holds. */
  choice = 0;
  /** Which units it holds, of those pools that tell theirs apart because they break down. */
  units: Unit[] | undefined = undefined;
  /** The work that the units are being used for. Without any, they cannot be taken away. */
  task: Task | undefined = undefined;

  constructor(
    readonly line: Line,
    readonly id: number,
    /** Units of each of the line's pools. Claims that want the same share one list. */
    public wanted: readonly number[],
  ) {}

  get isEmpty(): boolean {
    return this.line.needs.pools.every((pool) => this.takenOf(pool) === 0);
  }

  get isInterruptible(): boolean {
    return this.phase === HOLDING && this.task !== undefined;
  }

  /** @inline */
  precedes(other: Claim): boolean {
    return this.rank > other.rank || (this.rank === other.rank && this.ticket < other.ticket);
  }

  wantedOf(pool: Pool): number {
    return this.wanted[this.line.needs.pools.indexOf(pool)] ?? 0;
  }

  takenOf(pool: Pool): number {
    const { needs } = this.line;
    const index = needs.pools.indexOf(pool);
    return index >= 0 && this.phase === HOLDING ? needs.shareOf(this, index) : 0;
  }
}
