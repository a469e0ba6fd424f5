import { TIME_SLOT } from "../expression/tree.ts";
import type { Party } from "./party.ts";
import { Present, TIE, TIMER } from "./present.ts";
import { ID, NEXT, NO_RECORD, OWNER, TimerTable, TOKEN } from "./timer-table.ts";
import { TimerWheel } from "./timer-wheel.ts";

/** In place of a link to the next timer in a bucket, this marks one that is in the line for the present. */
const IN_PRESENT = -2;

/**
 * All that is scheduled, in order of time and then of insertion. Entries made for the present time wait in a plain
 * line, and timers for later times in a wheel. Timers that the clock reaches are older than the line, and go first.
 */
export class Calendar {
  readonly present = new Present();
  readonly table = new TimerTable();
  readonly future: TimerWheel;
  private readonly owners: Party[] = [];

  constructor(private readonly values: Float64Array) {
    this.future = new TimerWheel(this.table, values);
  }

  /** The time of the next entry; infinite if there is none. */
  get nextTime(): number {
    if (!this.present.isEmpty) return this.values[TIME_SLOT];
    const timer = this.future.first();
    return timer === NO_RECORD ? Number.POSITIVE_INFINITY : this.table.timeOf(timer);
  }

  /** Returns the number by which timers name this owner. */
  addOwner(party: Party): number {
    return this.owners.push(party) - 1;
  }

  /** Schedules a timer whose record has been claimed. */
  insert(timer: number, time: number): void {
    this.table.numbers[timer << 2] = time;
    if (time > this.values[TIME_SLOT] && time <= Number.MAX_VALUE) this.future.insert(timer);
    else this.insertInPresent(timer);
  }

  cancel(timer: number): void {
    this.table.integers[(timer << 3) | ID] = 0;
    if (this.table.nextOf(timer) === IN_PRESENT) this.present.voided++;
    else this.future.noteCancelled();
  }

  /** Moves the clock to the timer that `future.first` has just returned, and fires it. */
  advanceTo(timer: number): void {
    this.values[TIME_SLOT] = this.table.timeOf(timer);
    if (this.future.remove(timer)) this.present.push(TIE);
    this.fire(timer);
  }

  /** Takes the timer that the first entry, of kind `TIMER` or `TIE`, stands for; `NO_RECORD` if it stands for none. */
  takePresentTimer(): number {
    const { present, future, table } = this;
    if (present.first === TIE) {
      const timer = future.first();
      const isDue = timer !== NO_RECORD && table.timeOf(timer) === this.values[TIME_SLOT];
      if (!isDue || !future.remove(timer)) present.shift();
      return isDue ? timer : NO_RECORD;
    }
    const timer = present.first >> 2;
    present.shift();
    if (table.isPending(timer)) return timer;
    present.voided--;
    table.free(timer);
    return NO_RECORD;
  }

  /** Fires a timer that has left the calendar. */
  fire(timer: number): void {
    const { table } = this;
    table.free(timer);
    this.owners[table.integers[(timer << 3) | OWNER]].timerFired(table.integers[(timer << 3) | TOKEN]);
  }

  /** The index of the component that owns each pending timer. */
  *pendingOwners(): Generator<number> {
    const { table } = this;
    for (let timer = 0; timer < table.size; timer++) {
      if (table.isPending(timer)) yield this.owners[table.integers[(timer << 3) | OWNER]].index;
    }
  }

  private insertInPresent(timer: number): void {
    const time = this.table.timeOf(timer);
    if (time !== this.values[TIME_SLOT]) {
      this.table.free(timer);
      throw new Error(`cannot set a timer for time ${time}, which is ${Number.isFinite(time) ? "past" : "not finite"}`);
    }
    this.table.integers[(timer << 3) | NEXT] = IN_PRESENT;
    this.present.push((timer << 2) | TIMER);
  }
}
