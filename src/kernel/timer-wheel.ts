import { TIME_SLOT } from "../expression/tree.ts";
import { Heap } from "./heap.ts";
import type { TimerRecord } from "./timer-record.ts";

/** Up to this many timers share one bucket. */
const FEW = 6;
/** A timer that would have to pass more than this many in its bucket goes to the heap. */
const LONGEST_WALK = 12;
/** Waste is counted in steps along a bucket or past an empty one. A turn in the heap counts as this many. */
const HEAP_WASTE = 16;
const TOLERABLE_WASTE_PER_TIMER = 4;
const TIMERS_PER_BUCKET = 2;
const SAMPLE_SIZE = 128;
/** Ticks stay small integers in every JavaScript engine. */
const LAST_TICK = 2 ** 29;

/**
 * The timers due after the present, in order of time and then of insertion, at a cost that does not grow with their
 * number. Time is cut into ticks, and each of the coming ticks has a bucket: a short sorted list. Timers beyond the last
 * bucket, or in a crowded one, wait in a heap, so the worst case is a heap's. When too much work is wasted, the ticks
 * are cut anew to suit the timers. None of this affects the order.
 */
export class TimerWheel {
  private buckets: (TimerRecord | undefined)[] = [undefined];
  private mask = 0;
  private origin = Number.NaN;
  private ticksPerTime = Number.NaN;
  /** The tick of the first bucket that may hold a timer. */
  private cursor = 0;
  private inBuckets = 0;
  private readonly overflow = new Heap<TimerRecord>((a, b) => a.precedes(b));
  /** The last timer to be put behind another. A run of timers for one time follows it without a walk. */
  private latest: TimerRecord | undefined = undefined;
  private inserted = 0;
  private insertedAtReview = 0;
  private waste = 0;
  private wasteAtReview = 64;

  constructor(
    private readonly values: Float64Array,
    /** Takes back a cancelled timer. */
    private readonly recycle: (timer: TimerRecord) => void,
  ) {
    this.origin = 0;
    this.ticksPerTime = 0;
  }

  /** The earliest timer that is not cancelled. */
  first(): TimerRecord | undefined {
    for (;;) {
      let timer = this.inBuckets === 0 ? undefined : this.firstInBuckets();
      const waiting = this.overflow.first;
      if (waiting !== undefined && (timer === undefined || waiting.precedes(timer))) timer = waiting;
      if (timer === undefined || timer.isCancelled === false) return timer;
      this.remove(timer);
      this.recycle(timer);
    }
  }

  /** Removes the timer that `first` has just returned. Returns false if no other can be due at its time. */
  remove(timer: TimerRecord): boolean {
    const waiting = this.overflow.first;
    if (waiting !== undefined && timer === waiting) return this.removeFromOverflow(timer);
    const { next } = timer;
    this.buckets[this.cursor & this.mask] = next;
    this.inBuckets--;
    if (this.latest !== undefined && timer === this.latest) this.latest = undefined;
    return (next !== undefined && next.time === timer.time) || (waiting !== undefined && waiting.time === timer.time);
  }

  insert(timer: TimerRecord): void {
    timer.order = this.inserted++;
    this.place(timer);
    if (this.waste > this.wasteAtReview) this.review();
  }

  /** Drops the cancelled timers, and cuts time into ticks that suit the rest. */
  rebuild(): void {
    const timers = this.takeAll();
    const count = timers.length;
    const size = count <= FEW ? 1 : 2 ** (32 - Math.clz32(2 * count - 1));
    this.buckets = new Array(size).fill(undefined);
    this.mask = size - 1;
    this.origin = this.values[TIME_SLOT];
    this.ticksPerTime = count <= FEW ? 0 : densityOf(timers, this.origin) / TIMERS_PER_BUCKET;
    this.cursor = 0;
    for (const timer of timers) this.place(timer);
    this.startReviewPeriod(8 * count + 64);
  }

  private place(timer: TimerRecord): void {
    const { buckets, cursor } = this;
    const exactTick = (timer.time - this.origin) * this.ticksPerTime;
    if (exactTick < cursor + buckets.length) {
      // The cursor may have run ahead of the clock in search of a timer.
      const bucket = Math.max(exactTick | 0, cursor) & this.mask;
      const head = buckets[bucket];
      if (head === undefined || timer.precedes(head)) {
        timer.next = head;
        buckets[bucket] = timer;
        this.inBuckets++;
      } else this.placeBehind(head, timer);
    } else this.placeInOverflow(timer);
  }

  private placeBehind(head: TimerRecord, timer: TimerRecord): void {
    const { latest } = this;
    let before = latest !== undefined && latest.time === timer.time && latest.order < timer.order ? latest : head;
    let steps = 1;
    for (let after = before.next; after !== undefined && !timer.precedes(after); after = after.next) {
      if (++steps > LONGEST_WALK) {
        this.placeInOverflow(timer);
        return;
      }
      before = after;
    }
    timer.next = before.next;
    before.next = timer;
    if (before.time === timer.time) this.latest = timer;
    this.inBuckets++;
    this.waste += steps;
  }

  private placeInOverflow(timer: TimerRecord): void {
    this.overflow.push(timer);
    this.waste += HEAP_WASTE;
  }

  private firstInBuckets(): TimerRecord {
    const { buckets, mask } = this;
    let timer = buckets[this.cursor & mask];
    while (timer === undefined) {
      this.waste++;
      timer = buckets[++this.cursor & mask];
    }
    return timer;
  }

  private removeFromOverflow(timer: TimerRecord): true {
    this.overflow.shift();
    // No timer is earlier, so the buckets before this one's are empty and can serve later ticks.
    const tick = Math.min((timer.time - this.origin) * this.ticksPerTime, LAST_TICK) | 0;
    if (tick > this.cursor) this.cursor = tick;
    return true;
  }

  private review(): void {
    const isWasteful = this.waste > TOLERABLE_WASTE_PER_TIMER * (this.inserted - this.insertedAtReview);
    if (isWasteful || this.cursor >= LAST_TICK) this.rebuild();
    else this.startReviewPeriod(this.wasteAtReview);
  }

  private startReviewPeriod(waste: number): void {
    this.wasteAtReview = waste;
    this.waste = 0;
    this.insertedAtReview = this.inserted;
  }

  private takeAll(): TimerRecord[] {
    const timers = this.overflow.takeAll();
    for (const head of this.buckets) for (let timer = head; timer; timer = timer.next) timers.push(timer);
    this.inBuckets = 0;
    this.latest = undefined;
    for (const timer of timers) if (timer.isCancelled) this.recycle(timer);
    return timers.filter((timer) => !timer.isCancelled);
  }
}

/** About how many timers fall due per unit of time in the near future. */
function densityOf(timers: readonly TimerRecord[], now: number): number {
  const size = Math.min(timers.length, SAMPLE_SIZE);
  const delays = Float64Array.from(
    { length: size },
    (_, index) => timers[Math.floor((index * timers.length) / size)].time - now,
  ).sort();
  const density = timers.length / 3 / delays[Math.floor(size / 3)];
  return Number.isFinite(density) ? density : 0;
}
