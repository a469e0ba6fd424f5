import { TIME_SLOT } from "../expression/tree.ts";
import { BudgetExceeded } from "./budgets.ts";
import type { Party } from "./party.ts";
import { Entry, Present } from "./present.ts";
import { TimerRecord } from "./timer-record.ts";
import { TimerWheel } from "./timer-wheel.ts";

/** A handle for cancelling or rescheduling a timer. It goes stale, harmlessly, once the timer fires. */
export type Timer = number;

/** A handle that names no timer. */
export const NO_TIMER: Timer = -1;

/** A handle is a record's generation times this, plus its index. */
const MAX_TIMERS = 2 ** 25;
const GENERATION_MASK = 2 ** 28 - 1;

/**
 * All that is scheduled, in order of time and then of insertion. Entries made for the present time wait in a plain
 * line, and timers for later times in a wheel. Timers that the clock reaches are older than the line, and go first.
 */
export class Calendar {
  readonly present = new Present();
  readonly future: TimerWheel;
  private readonly records: TimerRecord[] = [];
  /** Free records. Most dispatches free one and claim one, which then need not pass through the list. */
  private justFreed: TimerRecord | undefined = undefined;
  private firstFree: TimerRecord | undefined = undefined;
  private cancelledInFuture = 0;
  /** Stands at the head of the line while timers that the clock reached together have yet to fire. */
  private tie: Entry | undefined = undefined;

  constructor(private readonly values: Float64Array) {
    this.future = new TimerWheel(values, (timer) => {
      this.cancelledInFuture--;
      this.free(timer);
    });
  }

  /** The time of the next entry; infinite if there is none. */
  get nextTime(): number {
    return this.present.isEmpty ? (this.future.first()?.time ?? Number.POSITIVE_INFINITY) : this.values[TIME_SLOT];
  }

  /** Moves the clock to the timer that `future.first` has just returned, and fires it. */
  advanceTo(timer: TimerRecord): void {
    this.values[TIME_SLOT] = timer.time;
    if (this.future.remove(timer)) this.lineUpTie();
    this.fire(timer);
  }

  /** A record for a new timer. Give it a time, and then `insert` it. */
  claim(owner: Party, token: number): TimerRecord {
    let timer = this.justFreed;
    if (timer === undefined) timer = this.takeFree(owner);
    else this.justFreed = undefined;
    timer.owner = owner;
    timer.token = token;
    timer.isCancelled = false;
    return timer;
  }

  insert(timer: TimerRecord): void {
    if (timer.time > this.values[TIME_SLOT] && timer.time <= Number.MAX_VALUE) this.future.insert(timer);
    else this.insertInPresent(timer);
  }

  handleOf(timer: TimerRecord): Timer {
    return timer.generation * MAX_TIMERS + timer.index;
  }

  /** Returns whether the timer was pending. */
  cancel(owner: Party, handle: Timer): boolean {
    const timer = this.find(owner, handle);
    if (timer) this.withdraw(timer);
    return timer !== undefined;
  }

  /** Returns whether the timer was pending. It goes behind whatever is already due at `time`. */
  reschedule(owner: Party, handle: Timer, time: number): boolean {
    const old = this.find(owner, handle);
    if (!old) return false;
    // The old record must stay where it is, so a new one takes over its handle.
    const moved = this.claim(owner, old.token);
    const { index, generation } = moved;
    this.assign(moved, old.index, old.generation);
    this.assign(old, index, generation);
    this.withdraw(old);
    moved.time = time;
    this.insert(moved);
    return true;
  }

  /** The index of the component that owns each pending timer. */
  *pendingOwners(): Generator<number> {
    for (const timer of this.records) if (!timer.isCancelled) yield timer.owner.index;
  }

  private fire(timer: TimerRecord): void {
    this.free(timer);
    timer.owner.timerFired(timer.token);
  }

  private free(timer: TimerRecord): void {
    timer.generation = (timer.generation + 1) & GENERATION_MASK;
    timer.isCancelled = true;
    if (this.justFreed === undefined) this.justFreed = timer;
    else {
      timer.next = this.firstFree;
      this.firstFree = timer;
    }
  }

  private takeFree(owner: Party): TimerRecord {
    const timer = this.firstFree;
    if (timer === undefined) return this.addRecord(owner);
    this.firstFree = timer.next;
    return timer;
  }

  private addRecord(owner: Party): TimerRecord {
    const { records } = this;
    if (records.length === MAX_TIMERS) throw new BudgetExceeded(`more than ${MAX_TIMERS} timers are pending`);
    records.push(new TimerRecord(records.length, owner));
    return records[records.length - 1];
  }

  private assign(timer: TimerRecord, index: number, generation: number): void {
    timer.index = index;
    timer.generation = generation;
    this.records[index] = timer;
  }

  private find(owner: Party, handle: Timer): TimerRecord | undefined {
    const generation = Math.floor(handle / MAX_TIMERS);
    const timer = generation >= 0 ? this.records[(handle - generation * MAX_TIMERS) | 0] : undefined;
    return timer?.generation === generation && timer.owner === owner && !timer.isCancelled ? timer : undefined;
  }

  private withdraw(timer: TimerRecord): void {
    if (timer.entry) {
      timer.entry.isCancelled = true;
      timer.entry = undefined;
      this.free(timer);
      return;
    }
    timer.isCancelled = true;
    if (++this.cancelledInFuture > 64 + 0.75 * this.records.length) this.future.rebuild();
    if (this.tie && !this.hasTimerDue()) {
      this.tie.isCancelled = true;
      this.tie = undefined;
    }
  }

  private insertInPresent(timer: TimerRecord): void {
    const { time } = timer;
    if (time !== this.values[TIME_SLOT]) {
      this.free(timer);
      throw new Error(`cannot set a timer for time ${time}, which is ${Number.isFinite(time) ? "past" : "not finite"}`);
    }
    timer.entry = new Entry(new PresentTimer(this, timer));
    this.present.push(timer.entry);
  }

  /** @internal */
  firePresent(timer: TimerRecord): void {
    timer.entry = undefined;
    this.fire(timer);
  }

  private hasTimerDue(): boolean {
    return this.future.first()?.time === this.values[TIME_SLOT];
  }

  private lineUpTie(): void {
    if (!this.hasTimerDue()) return;
    this.tie = new Entry(this);
    this.present.unshift(this.tie);
  }

  /** @internal Fires the next of the timers that the clock reached together. */
  dispatch(): void {
    this.tie = undefined;
    this.advanceTo(this.future.first() as TimerRecord);
  }
}

class PresentTimer {
  constructor(
    private readonly calendar: Calendar,
    private readonly timer: TimerRecord,
  ) {}

  dispatch(): void {
    this.calendar.firePresent(this.timer);
  }
}
