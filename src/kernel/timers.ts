import { TIME_SLOT } from "../expression/tree.ts";
import type { Calendar } from "./calendar.ts";
import type { Party } from "./party.ts";
import { ID, MAX_TIMERS, NO_RECORD, OWNER, type TimerTable, TOKEN } from "./timer-table.ts";

/** A handle for cancelling or rescheduling a timer. It goes stale, harmlessly, once the timer fires. */
export type Timer = number;

/** A handle that names no timer. */
export const NO_TIMER: Timer = -1;

/** A handle is the timer's id times `MAX_TIMERS`, plus its record. Ids start again after this, to keep that exact. */
const LAST_ID = 2 ** 28 - 1;

/**
 * One component's timers. When one is due, the component's `timerFired` gets its token: any 32-bit integer that the
 * component chose, such as an entity, or else the timer's id, which counts from 1.
 */
export class Timers {
  private readonly table: TimerTable;
  private readonly owner: number;
  private lastId = 0;

  constructor(
    private readonly calendar: Calendar,
    private readonly values: Float64Array,
    party: Party,
  ) {
    this.table = calendar.table;
    this.owner = calendar.addOwner(party);
  }

  after(delay: number, token?: number): Timer {
    if (delay < 0) refuseDelay(delay);
    return this.at(this.values[TIME_SLOT] + delay, token);
  }

  at(time: number, token?: number): Timer {
    const id = this.lastId === LAST_ID ? 1 : this.lastId + 1;
    this.lastId = id;
    const timer = this.table.claim(this.owner, id, token === undefined ? id : token | 0);
    this.calendar.insert(timer, time);
    return id * MAX_TIMERS + timer;
  }

  /** When a timer is due; infinite if it is not pending. */
  dueTime(handle: Timer): number {
    const timer = this.find(handle);
    return timer === NO_RECORD ? Number.POSITIVE_INFINITY : this.table.timeOf(timer);
  }

  /** Does nothing, and returns false, if the timer is not pending. */
  cancel(handle: Timer): boolean {
    const timer = this.find(handle);
    if (timer !== NO_RECORD) this.calendar.cancel(timer);
    return timer !== NO_RECORD;
  }

  /** Moves a pending timer to `time`, behind whatever is already due then. It keeps its id and token, and gets a new handle. */
  reschedule(handle: Timer, time: number): Timer {
    const old = this.find(handle);
    if (old === NO_RECORD) throw new Error("cannot reschedule a timer that is not pending");
    const { integers } = this.table;
    const id = integers[(old << 3) | ID];
    const timer = this.table.claim(this.owner, id, integers[(old << 3) | TOKEN]);
    this.calendar.insert(timer, time);
    this.calendar.cancel(old);
    return id * MAX_TIMERS + timer;
  }

  private find(handle: Timer): number {
    if (!(handle >= MAX_TIMERS)) return NO_RECORD;
    const { integers, size } = this.table;
    const id = Math.floor(handle / MAX_TIMERS);
    const timer = (handle - id * MAX_TIMERS) | 0;
    const isOwn = timer < size && integers[(timer << 3) | ID] === id && integers[(timer << 3) | OWNER] === this.owner;
    return isOwn ? timer : NO_RECORD;
  }
}

function refuseDelay(delay: number): never {
  throw new Error(`cannot set a timer with the negative delay ${delay}`);
}
