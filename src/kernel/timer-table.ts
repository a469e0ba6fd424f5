import { BudgetExceeded } from "./budgets.ts";

export const NO_RECORD = -1;
export const MAX_TIMERS = 2 ** 25;

// A record is 32 bytes: its time and its order among the doubles from `timer << 2`, and then four integers, among
// those from `timer << 3`.

/** Breaks ties: it counts the insertions before this one. */
export const ORDER = 1;
/** The next timer in its bucket, or the next free record. */
export const NEXT = 4;
export const OWNER = 5;
export const TOKEN = 6;
/** 0 once the timer is cancelled or has fired. */
export const ID = 7;
const RECORD_BYTES = 32;

/**
 * The records of a run's timers. A timer is the index of its record. They are numbers in one buffer, not objects, since
 * V8 charges for every pointer that is stored, and a million objects would keep its collector busy.
 */
export class TimerTable {
  numbers = new Float64Array(16);
  integers = new Int32Array(this.numbers.buffer);
  /** How many records there are, free ones included. */
  size = 0;
  private firstFree = NO_RECORD;

  claim(owner: number, id: number, token: number): number {
    if (this.firstFree === NO_RECORD) this.addRecord();
    const { integers, firstFree: timer } = this;
    const at = timer << 3;
    this.firstFree = integers[at | NEXT];
    integers[at | OWNER] = owner;
    integers[at | TOKEN] = token;
    integers[at | ID] = id;
    return timer;
  }

  free(timer: number): void {
    this.integers[(timer << 3) | ID] = 0;
    this.integers[(timer << 3) | NEXT] = this.firstFree;
    this.firstFree = timer;
  }

  timeOf(timer: number): number {
    return this.numbers[timer << 2];
  }

  nextOf(timer: number): number {
    return this.integers[(timer << 3) | NEXT];
  }

  isPending(timer: number): boolean {
    return this.integers[(timer << 3) | ID] !== 0;
  }

  precedes(first: number, second: number): boolean {
    const { numbers } = this;
    const time = numbers[first << 2];
    const other = numbers[second << 2];
    return time < other || (time === other && numbers[(first << 2) | ORDER] < numbers[(second << 2) | ORDER]);
  }

  private addRecord(): void {
    if (this.size === MAX_TIMERS) throw new BudgetExceeded(`more than ${MAX_TIMERS} timers are pending`);
    if (this.size * RECORD_BYTES === this.numbers.byteLength) {
      const { integers } = this;
      this.numbers = new Float64Array(this.numbers.length * 2);
      this.integers = new Int32Array(this.numbers.buffer);
      this.integers.set(integers);
    }
    this.free(this.size++);
  }
}
