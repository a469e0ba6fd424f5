import { TIME_SLOT } from "../expression/tree.ts";
import { grown } from "./arrays.ts";
import { BudgetExceeded } from "./budgets.ts";
import { Ring } from "./ring.ts";
import { TimerHeap } from "./timer-heap.ts";

/** An entry is an integer: its kind in the low two bits, and above them a timer, an entity or an input port. */
export const TIMER = 0;
export const DELIVERY = 1;
export const REDELIVERY = 2;
export const CANCELLED = 3;

/** A handle for cancelling or rescheduling a timer. It goes stale, harmlessly, once the timer fires. */
export type Timer = number;

/** A handle that names no timer. */
export const NO_TIMER: Timer = -1;

/** A timer's record. */
const OWNER = 0;
const TOKEN = 1;
/** Counts the uses of a record, so that a stale handle does not match its successor. */
const GENERATION = 2;
/** Its position among the present entries, or one of the two values below. Of a free record, the next free one. */
const PLACE = 3;
const IN_HEAP = -1;
const NO_RECORD = -2;
const FIELDS = 4;

const MAX_TIMERS = 2 ** 26;
const GENERATION_MASK = 2 ** 27 - 1;

/**
 * All that is scheduled, in order of time and then of insertion. Entries at the present time wait in a plain line and
 * later ones, which can only be timers, in a heap. When the clock moves, the timers due move to the line.
 */
export class Calendar {
  readonly present = new Ring();
  readonly future = new TimerHeap();
  private records = new Int32Array(4 * FIELDS);
  private recordCount = 0;
  private firstFree = NO_RECORD;

  constructor(private readonly values: Float64Array) {}

  /** The time of the next entry; infinite if there is none. */
  get nextTime(): number {
    const { present } = this;
    while (!present.isEmpty && present.first === CANCELLED) present.shift();
    return present.isEmpty ? this.future.earliest : this.values[TIME_SLOT];
  }

  /** Moves the clock to the earliest timer and takes its entry. Nothing may be left at the present time. */
  advance(): number {
    const { future } = this;
    this.values[TIME_SLOT] = future.earliest;
    const first = future.pop();
    if (future.hasTie) this.admitTies();
    return (first << 2) | TIMER;
  }

  /** `time` must be finite and not past. */
  setTimer(owner: number, token: number, time: number): Timer {
    const timer = this.claim(owner, token);
    this.place(timer, time);
    return this.records[timer * FIELDS + GENERATION] * MAX_TIMERS + timer;
  }

  ownerOf(timer: number): number {
    return this.records[timer * FIELDS + OWNER];
  }

  /** Frees a timer that has left the calendar, and returns its token. */
  release(timer: number): number {
    const { records } = this;
    const at = timer * FIELDS;
    records[at + GENERATION] = (records[at + GENERATION] + 1) & GENERATION_MASK;
    records[at + OWNER] = NO_RECORD;
    records[at + PLACE] = this.firstFree;
    this.firstFree = timer;
    return records[at + TOKEN];
  }

  /** Returns whether the timer was pending. */
  cancel(owner: number, handle: Timer): boolean {
    const timer = this.withdraw(owner, handle);
    if (timer >= 0) this.release(timer);
    return timer >= 0;
  }

  /** Returns whether the timer was pending. It goes behind whatever is already due at `time`. */
  reschedule(owner: number, handle: Timer, time: number): boolean {
    const timer = this.withdraw(owner, handle);
    if (timer >= 0) this.place(timer, time);
    return timer >= 0;
  }

  /** The owner of each pending timer. */
  *owners(): Generator<number> {
    for (let timer = 0; timer < this.recordCount; timer++) {
      if (this.ownerOf(timer) !== NO_RECORD) yield this.ownerOf(timer);
    }
  }

  private claim(owner: number, token: number): number {
    if (this.firstFree === NO_RECORD) this.addRecord();
    const { records, firstFree: timer } = this;
    const at = timer * FIELDS;
    this.firstFree = records[at + PLACE];
    records[at + OWNER] = owner;
    records[at + TOKEN] = token;
    records[at + PLACE] = IN_HEAP;
    return timer;
  }

  private addRecord(): void {
    if (this.recordCount === MAX_TIMERS) throw new BudgetExceeded(`more than ${MAX_TIMERS} timers are pending`);
    this.firstFree = this.recordCount++;
    if (this.recordCount * FIELDS > this.records.length) this.records = grown(this.records);
    this.records[this.firstFree * FIELDS + PLACE] = NO_RECORD;
    this.future.reserve(this.recordCount);
  }

  private place(timer: number, time: number): void {
    if (time > this.values[TIME_SLOT]) this.future.push(timer, time);
    else this.makePresent(timer);
  }

  private makePresent(timer: number): void {
    this.records[timer * FIELDS + PLACE] = this.present.push((timer << 2) | TIMER);
  }

  private admitTies(): void {
    while (this.future.earliest === this.values[TIME_SLOT]) this.makePresent(this.future.pop());
  }

  /** Takes a pending timer off the calendar and returns it, or -1 if the handle is stale. */
  private withdraw(owner: number, handle: Timer): number {
    if (handle < 0) return -1;
    const { records } = this;
    const generation = Math.floor(handle / MAX_TIMERS);
    const timer = (handle - generation * MAX_TIMERS) | 0;
    const at = timer * FIELDS;
    if (timer >= this.recordCount || records[at + GENERATION] !== generation || records[at + OWNER] !== owner)
      return -1;
    if (records[at + PLACE] === IN_HEAP) this.future.remove(timer);
    else this.present.replace(records[at + PLACE], CANCELLED);
    records[at + PLACE] = IN_HEAP;
    return timer;
  }
}
