import { BudgetExceeded, type Budgets, checkWaits } from "./budgets.ts";
import type { Calendar } from "./calendar.ts";
import type { Clock } from "./clock.ts";
import type { Party } from "./party.ts";
import { Prompts } from "./prompts.ts";
import { FREE, IN_FUTURE, TimerRecord } from "./timer-record.ts";
import type { TimerWheel } from "./timer-wheel.ts";

/** A handle for cancelling or rescheduling a timer. It goes stale, harmlessly, once the timer fires. */
export type Timer = number;

/** A handle that names no timer. */
export const NO_TIMER: Timer = -1;

/** A handle is the timer's id times this, plus the index of its record. Ids wrap, to keep that exact. */
const MAX_TIMERS = 2 ** 25;
const ID_MASK = 2 ** 28 - 1;

/**
 * One component's timers. When one is due, the component's `timerFired` gets its token: any small integer that the
 * component chose, such as an entity, or else the timer's id, which counts from 1.
 */
export class Timers {
  private lastId = 0;
  /** The record that was last freed, or else made. It is mostly the next to be wanted, and so is kept out of the list. */
  private spare: TimerRecord | undefined = undefined;
  private readonly future: TimerWheel;
  private firstFree: TimerRecord | undefined = undefined;
  private readonly records: TimerRecord[] = [];

  constructor(
    private readonly calendar: Calendar,
    private readonly clock: Clock,
    private readonly party: Party,
    private readonly budgets: Budgets,
  ) {
    this.future = calendar.future;
  }

  /** Whether any timer is pending. It looks at every record. */
  get arePending(): boolean {
    return this.records.some((timer) => timer.isPending);
  }

  /** @inline */
  after(delay: number, token?: number): Timer {
    const time = this.clock.now + delay;
    return this.isAhead(time) ? this.later(time, token) : this.atOnce(time, delay, token);
  }

  /** @inline */
  at(time: number, token?: number): Timer {
    return this.isAhead(time) ? this.later(time, token) : this.atOnce(time, 0, token);
  }

  /** Keeps a place among ties for a timer that is set later. So many waits can share a timer and keep their order. */
  takeTurn(): number {
    return this.future.takeTurn();
  }

  /** As `at`, had it been called when the turn was taken. `time` is finite, was after the present then, and is not past. */
  inTurn(time: number, turn: number, token: number): Timer {
    const timer = this.prepare(time, token);
    timer.order = turn;
    this.calendar.insertInTurn(timer);
    return this.handleOf(timer);
  }

  /** A cheaper way to call `after(0, token)` many times. */
  prompts(token: number): Prompts {
    return new Prompts(this.calendar.present, this.party, token);
  }

  /** Does nothing, and returns false, if the timer is not pending. @inline */
  cancel(handle: Timer): boolean {
    const timer = this.find(handle);
    if (timer) this.calendar.withdraw(timer);
    return timer !== undefined;
  }

  /** Moves a pending timer to `time`, behind whatever is already due then. It keeps its handle and its token. */
  reschedule(handle: Timer, time: number): void {
    const old = this.find(handle);
    if (!old) throw new Error("cannot reschedule a timer that is not pending");
    // The old record must stay where it is for now, so another takes over its handle.
    const moved = this.claim();
    const { index } = moved;
    moved.id = old.id;
    moved.token = old.token;
    moved.time = time;
    moved.state = IN_FUTURE;
    this.file(moved, old.index);
    this.file(old, index);
    this.calendar.withdraw(old);
    if (this.isAhead(time)) this.future.insert(moved);
    else this.calendar.insertInPresent(moved);
  }

  /** @internal @inline */
  fire(timer: TimerRecord): void {
    this.free(timer);
    timer.party.timerFired(timer.token);
  }

  /** @internal @inline */
  free(timer: TimerRecord): void {
    if (timer !== this.spare) {
      const spare = this.spare as TimerRecord;
      if (spare.state === FREE) this.list(spare);
      this.spare = timer;
    }
    timer.state = FREE;
  }

  /** @inline */
  private isAhead(time: number): boolean {
    return time > this.clock.now && time <= Number.MAX_VALUE;
  }

  /** @inline */
  private later(time: number, token: number | undefined): Timer {
    const timer = this.prepare(time, token);
    const handle = this.handleOf(timer);
    timer.state = IN_FUTURE;
    this.future.insert(timer);
    return handle;
  }

  private atOnce(time: number, delay: number, token: number | undefined): Timer {
    if (delay < 0) refuseDelay(delay);
    const timer = this.prepare(time, token);
    this.calendar.insertInPresent(timer);
    return this.handleOf(timer);
  }

  /** @inline */
  private prepare(time: number, token: number | undefined): TimerRecord {
    const timer = this.claim();
    const id = (this.lastId + 1) & ID_MASK;
    this.lastId = id;
    timer.id = id;
    timer.token = token === undefined ? id : token | 0;
    timer.time = time;
    return timer;
  }

  /** @inline */
  private claim(): TimerRecord {
    const { spare } = this;
    return spare !== undefined && spare.state === FREE ? spare : this.unlist();
  }

  /** @inline */
  private list(timer: TimerRecord): void {
    timer.next = this.firstFree;
    this.firstFree = timer;
  }

  /** @inline */
  private unlist(): TimerRecord {
    const timer = this.firstFree;
    if (timer === undefined) return this.addRecord();
    this.firstFree = timer.next;
    return timer;
  }

  private addRecord(): TimerRecord {
    const { records } = this;
    checkWaits(records.length, this.budgets, this.party.index);
    if (records.length === MAX_TIMERS) throw new BudgetExceeded(`more than ${MAX_TIMERS} timers are pending`);
    const timer = new TimerRecord(this, this.party, records.length);
    records.push(timer);
    this.spare = timer;
    return timer;
  }

  private file(timer: TimerRecord, index: number): void {
    timer.index = index;
    this.records[index] = timer;
  }

  /** @inline */
  private handleOf(timer: TimerRecord): Timer {
    return timer.id * MAX_TIMERS + timer.index;
  }

  /** @inline */
  private find(handle: Timer): TimerRecord | undefined {
    const id = Math.floor(handle / MAX_TIMERS);
    const index = (handle - id * MAX_TIMERS) | 0;
    const timer: TimerRecord | undefined = index < this.records.length ? this.records[index] : undefined;
    return timer !== undefined && timer.id === id && timer.isPending ? timer : undefined;
  }
}

function refuseDelay(delay: number): never {
  throw new Error(`cannot set a timer with the negative delay ${delay}`);
}
