import { TIME_SLOT } from "../expression/tree.ts";
import type { Calendar, Timer } from "./calendar.ts";
import type { Party } from "./party.ts";

/**
 * One component's timers. When one is due, the component's `timerFired` gets its token: any small integer that the
 * component chose, such as an entity, or else the timer's id, which counts from 1.
 */
export class Timers {
  private lastId = 0;

  constructor(
    private readonly calendar: Calendar,
    private readonly values: Float64Array,
    private readonly owner: Party,
  ) {}

  after(delay: number, token?: number): Timer {
    if (delay < 0) refuseDelay(delay);
    return this.at(this.values[TIME_SLOT] + delay, token);
  }

  at(time: number, token?: number): Timer {
    const { calendar } = this;
    const id = (this.lastId + 1) | 0;
    this.lastId = id;
    const timer = calendar.claim(this.owner, token === undefined ? id : token | 0);
    timer.time = time;
    calendar.insert(timer);
    return calendar.handleOf(timer);
  }

  /** Does nothing, and returns false, if the timer is not pending. */
  cancel(timer: Timer): boolean {
    return this.calendar.cancel(this.owner, timer);
  }

  /** Moves a pending timer to `time`, behind whatever is already due then. It keeps its handle and its token. */
  reschedule(timer: Timer, time: number): void {
    if (!this.calendar.reschedule(this.owner, timer, time))
      throw new Error("cannot reschedule a timer that is not pending");
  }
}

function refuseDelay(delay: number): never {
  throw new Error(`cannot set a timer with the negative delay ${delay}`);
}
