import { TIME_SLOT } from "../expression/tree.ts";
import { Heap } from "./heap.ts";
import { NEXT, NO_RECORD, ORDER, type TimerTable } from "./timer-table.ts";

/** Up to this many timers need no bucket but the near one. */
const FEW = 6;
/** A timer that would have to pass more than this many in its bucket goes to the heap. */
const LONGEST_WALK = 12;
/** Waste is counted in steps along a bucket or past 32 empty ones. A turn in the heap counts as this many. */
const HEAP_WASTE = 16;
const TOLERABLE_WASTE_PER_TIMER = 1;
/** The buckets span this many times the time in which all timers would fall due at the present rate. */
const REACH = 5;
/** Mostly empty buckets make branches predictable, which pays while the buckets fit in the processor's cache. */
const SPARSE_BUCKETS_PER_TIMER = 32;
const MOST_SPARSE_BUCKETS = 2 ** 13;
const SAMPLE_SIZE = 128;
/** Ticks stay small integers in every JavaScript engine. */
const LAST_TICK = 2 ** 29;
const NO_BUCKETS = new Int32Array(0);

/**
 * The timers due after the present, in order of time and then of insertion, at a cost that does not grow with their
 * number. Time is cut into ticks, and each of the coming ticks has a bucket: a short sorted list. Timers beyond the last
 * bucket, or in a crowded one, wait in a heap, so the worst case is a heap's. When too much work is wasted, the ticks
 * are cut anew to suit the timers. None of this affects the order.
 */
export class TimerWheel {
  /** The first timer in the bucket of the tick `cursor`, which also takes timers of earlier ticks. */
  private near = NO_RECORD;
  private cursor = 0;
  /** The first timer of each later tick, at the tick modulo their number, if its bit in `occupied` is set. */
  private later = NO_BUCKETS;
  private occupied = NO_BUCKETS;
  private occupiedCount = 0;
  private mask = 0;
  private origin = Number.NaN;
  private ticksPerTime = Number.NaN;
  private overflowTime = Number.POSITIVE_INFINITY;
  private inserted = 0;
  private readonly overflow = new Heap<number>((a, b) => this.table.precedes(a, b));
  /** The last timer to walk along a bucket, and its order then. More timers for its time follow it without a walk. */
  private walker = NO_RECORD;
  private walkerOrder = 0;
  private waste = 0;
  private wasteAtReview = 64;
  private insertedAtReview = 0;
  private cancelled = 0;

  constructor(
    private readonly table: TimerTable,
    private readonly values: Float64Array,
  ) {}

  /** The earliest pending timer, or `NO_RECORD`. */
  first(): number {
    if (this.near === NO_RECORD && this.occupiedCount > 0) this.turn();
    const { near, table } = this;
    return near !== NO_RECORD && table.timeOf(near) < this.overflowTime && table.isPending(near) ? near : this.search();
  }

  /** Removes the timer that `first` has just returned. Returns false if no other can be due at its time. */
  remove(timer: number): boolean {
    const { table } = this;
    const time = table.timeOf(timer);
    if (time >= this.overflowTime) return this.removeBesideOverflow(timer);
    const next = table.nextOf(timer);
    this.near = next;
    return next !== NO_RECORD && table.timeOf(next) === time;
  }

  insert(timer: number): void {
    this.table.numbers[(timer << 2) | ORDER] = this.inserted++;
    this.place(timer);
  }

  /** Notes that a timer is no longer pending. It stays until it is reached, or until there are many to sweep out. */
  noteCancelled(): void {
    if (++this.cancelled > 0.75 * this.table.size + (this.mask >> 4) + 16) this.rebuild();
  }

  private place(timer: number): void {
    if (this.mask !== 0) {
      const tick = (this.table.timeOf(timer) - this.origin) * this.ticksPerTime;
      if (tick >= this.cursor + 1) {
        if (tick <= this.cursor + this.mask) this.placeLater(timer, tick & this.mask);
        else this.placeInOverflow(timer);
        return;
      }
    }
    const { near, table } = this;
    if (near === NO_RECORD || table.precedes(timer, near)) {
      table.integers[(timer << 3) | NEXT] = near;
      this.near = timer;
    } else this.placeBehind(near, timer);
  }

  private placeLater(timer: number, bucket: number): void {
    const { occupied, later, table } = this;
    const bits = occupied[bucket >> 5];
    let head = NO_RECORD;
    if ((bits & (1 << bucket)) === 0) {
      occupied[bucket >> 5] = bits | (1 << bucket);
      this.occupiedCount++;
    } else head = later[bucket];
    if (head === NO_RECORD || table.precedes(timer, head)) {
      table.integers[(timer << 3) | NEXT] = head;
      later[bucket] = timer;
    } else this.placeBehind(head, timer);
  }

  private placeBehind(head: number, timer: number): void {
    const { integers } = this.table;
    if (integers[(head << 3) | NEXT] === NO_RECORD) {
      integers[(timer << 3) | NEXT] = NO_RECORD;
      integers[(head << 3) | NEXT] = timer;
    } else this.walk(head, timer);
  }

  private walk(head: number, timer: number): void {
    const { table } = this;
    let before = this.followsWalker(timer) ? this.walker : head;
    let after = table.nextOf(before);
    let steps = 1;
    for (; after !== NO_RECORD && table.precedes(after, timer); after = table.nextOf(before)) {
      if (++steps > LONGEST_WALK) {
        this.placeInOverflow(timer);
        return;
      }
      before = after;
    }
    table.integers[(timer << 3) | NEXT] = after;
    table.integers[(before << 3) | NEXT] = timer;
    this.walker = timer;
    this.walkerOrder = table.numbers[(timer << 2) | ORDER];
    if (steps > 1) this.addWaste(steps);
  }

  private followsWalker(timer: number): boolean {
    const { table, walker } = this;
    if (walker === NO_RECORD || table.timeOf(walker) !== table.timeOf(timer)) return false;
    return (
      table.numbers[(walker << 2) | ORDER] === this.walkerOrder &&
      table.isPending(walker) &&
      table.precedes(walker, timer)
    );
  }

  private placeInOverflow(timer: number): void {
    this.overflow.push(timer);
    this.overflowTime = Math.min(this.overflowTime, this.table.timeOf(timer));
    this.addWaste(HEAP_WASTE);
  }

  private search(): number {
    const { table } = this;
    for (;;) {
      while (this.near === NO_RECORD && this.occupiedCount > 0) this.turn();
      const waiting = this.overflow.first;
      const timer =
        waiting !== undefined && (this.near === NO_RECORD || table.precedes(waiting, this.near)) ? waiting : this.near;
      if (timer === NO_RECORD || table.isPending(timer)) return timer;
      this.remove(timer);
      this.cancelled--;
      table.free(timer);
    }
  }

  /** Moves the cursor to the next bucket that holds a timer. */
  private turn(): void {
    const { occupied, mask } = this;
    let tick = this.cursor + 1;
    let bits = occupied[(tick & mask) >> 5] & (-1 << tick);
    while (bits === 0) {
      tick = (tick | 31) + 1;
      bits = occupied[(tick & mask) >> 5];
      this.waste++;
    }
    const lowest = bits & (~bits + 1);
    tick = (tick | 31) - Math.clz32(lowest);
    occupied[(tick & mask) >> 5] ^= lowest;
    this.near = this.later[tick & mask];
    this.occupiedCount--;
    this.cursor = tick;
    if (this.waste > this.wasteAtReview || tick > LAST_TICK) this.review();
  }

  private removeBesideOverflow(timer: number): true {
    const { overflow, table } = this;
    if (timer === this.near) this.near = table.nextOf(timer);
    else {
      overflow.shift();
      this.overflowTime = overflow.first === undefined ? Number.POSITIVE_INFINITY : table.timeOf(overflow.first);
    }
    return true;
  }

  private addWaste(steps: number): void {
    this.waste += steps;
    if (this.waste > this.wasteAtReview) this.review();
  }

  private review(): void {
    const tolerable = TOLERABLE_WASTE_PER_TIMER * (this.inserted - this.insertedAtReview);
    if (this.waste > tolerable || this.cursor > LAST_TICK) this.rebuild();
    this.waste = 0;
    this.insertedAtReview = this.inserted;
  }

  /** Drops the cancelled timers, and cuts time into ticks that suit the rest. */
  private rebuild(): void {
    const timers = this.takeAll();
    const count = timers.length;
    const wanted = Math.max(Math.min(SPARSE_BUCKETS_PER_TIMER * count, MOST_SPARSE_BUCKETS), 4 * count);
    const size = count <= FEW ? 0 : 1 << (32 - Math.clz32(wanted - 1));
    if (size !== this.later.length) this.later = new Int32Array(size);
    this.occupied = new Int32Array(size >> 5);
    this.mask = Math.max(size - 1, 0);
    this.origin = this.values[TIME_SLOT];
    this.ticksPerTime = size / (REACH * this.spanOf(timers));
    this.cursor = 0;
    // No review may start while the timers are put back.
    this.wasteAtReview = LAST_TICK;
    for (const timer of timers) this.place(timer);
    this.wasteAtReview = 8 * count + (size >> 4) + 64;
    this.waste = 0;
  }

  /** The time in which all these timers would fall due, at the rate of the first third of them. */
  private spanOf(timers: readonly number[]): number {
    const size = Math.min(timers.length, SAMPLE_SIZE);
    const times = new Float64Array(size).map((_, index) =>
      this.table.timeOf(timers[Math.floor((index * timers.length) / size)]),
    );
    const span = 3 * (times.sort()[Math.floor(size / 3)] - this.origin);
    return span > 1e-290 ? span : 1;
  }

  /** Empties the wheel, and returns the pending timers. */
  private takeAll(): number[] {
    const { table, later, occupied } = this;
    const timers = this.overflow.takeAll();
    const takeBucket = (head: number): void => {
      for (let timer = head; timer !== NO_RECORD; timer = table.nextOf(timer)) timers.push(timer);
    };
    takeBucket(this.near);
    for (let word = 0; word < occupied.length; word++) {
      for (let bits = occupied[word]; bits !== 0; bits &= bits - 1)
        takeBucket(later[(word << 5) + 31 - Math.clz32(bits & -bits)]);
    }
    this.near = NO_RECORD;
    this.walker = NO_RECORD;
    this.occupiedCount = 0;
    this.cancelled = 0;
    this.overflowTime = Number.POSITIVE_INFINITY;
    for (const timer of timers) if (!table.isPending(timer)) table.free(timer);
    return timers.filter((timer) => table.isPending(timer));
  }
}
