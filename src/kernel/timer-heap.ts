import { grown } from "./arrays.ts";

const INITIAL_CAPACITY = 8;

/**
 * The timers due after the present, earliest first, with ties in order of insertion. A timer is a small integer.
 *
 * `pop` leaves a hole at the root. Most dispatches set a new timer, which then sifts down from there, and the two
 * operations cost one pass instead of two.
 */
export class TimerHeap {
  /** By position in the heap. The two entries past the last are infinite, which spares `siftDown` a test. */
  private times = new Float64Array(INITIAL_CAPACITY).fill(Number.POSITIVE_INFINITY);
  private timers = new Int32Array(INITIAL_CAPACITY);
  /** By timer. */
  private dueTimes = new Float64Array(INITIAL_CAPACITY);
  private orders = new Float64Array(INITIAL_CAPACITY);
  private positions = new Int32Array(INITIAL_CAPACITY);
  private size = 0;
  private hasHole = false;
  private inserted = 0;

  /** Makes room for the timers below `count`. */
  reserve(count: number): void {
    const capacity = this.times.length;
    if (count + 3 <= capacity) return;
    this.times = grown(this.times).fill(Number.POSITIVE_INFINITY, capacity);
    this.timers = grown(this.timers);
    this.dueTimes = grown(this.dueTimes);
    this.orders = grown(this.orders);
    this.positions = grown(this.positions);
  }

  /** Infinite when the heap is empty. */
  get earliest(): number {
    if (this.hasHole) this.fill(0);
    return this.times[0];
  }

  /** Whether another timer is due at the time of the one just popped. */
  get hasTie(): boolean {
    const { times } = this;
    return times[1] === times[0] || times[2] === times[0];
  }

  /** Small enough to be inlined, so that `time` is never boxed. */
  push(timer: number, time: number): void {
    this.dueTimes[timer] = time;
    this.insert(timer);
  }

  /** Read `earliest` first. */
  pop(): number {
    this.hasHole = true;
    return this.timers[0];
  }

  remove(timer: number): void {
    if (this.hasHole) this.fill(0);
    this.fill(this.positions[timer]);
  }

  private insert(timer: number): void {
    this.orders[timer] = this.inserted++;
    if (this.hasHole) {
      this.hasHole = false;
      this.siftDown(0, timer);
    } else this.siftUp(this.size++, timer);
  }

  /** Moves the last timer into a vacant position. */
  private fill(vacant: number): void {
    this.hasHole = false;
    const last = --this.size;
    const timer = this.timers[last];
    this.times[last] = Number.POSITIVE_INFINITY;
    if (vacant === last) return;
    if (vacant > 0 && this.precedes(timer, this.timers[(vacant - 1) >> 1])) this.siftUp(vacant, timer);
    else this.siftDown(vacant, timer);
  }

  private siftUp(start: number, timer: number): void {
    const { times, timers, positions } = this;
    const time = this.dueTimes[timer];
    let position = start;
    while (position > 0) {
      const parent = (position - 1) >> 1;
      const parentTime = times[parent];
      if (parentTime < time || (parentTime === time && this.precedes(timers[parent], timer))) break;
      times[position] = parentTime;
      timers[position] = timers[parent];
      positions[timers[parent]] = position;
      position = parent;
    }
    times[position] = time;
    timers[position] = timer;
    positions[timer] = position;
  }

  private siftDown(start: number, timer: number): void {
    const { times, timers, positions, size } = this;
    const time = this.dueTimes[timer];
    let position = start;
    for (let child = 2 * position + 1; child < size; child = 2 * position + 1) {
      const left = times[child];
      const right = times[child + 1];
      // Adding the comparison avoids a branch that no processor can predict.
      child += left === right ? +this.precedes(timers[child + 1], timers[child]) : +(right < left);
      const childTime = times[child];
      const moved = timers[child];
      if (childTime > time || (childTime === time && this.precedes(timer, moved))) break;
      times[position] = childTime;
      timers[position] = moved;
      positions[moved] = position;
      position = child;
    }
    times[position] = time;
    timers[position] = timer;
    positions[timer] = position;
  }

  private precedes(first: number, second: number): boolean {
    const { dueTimes, orders } = this;
    return (
      dueTimes[first] < dueTimes[second] || (dueTimes[first] === dueTimes[second] && orders[first] < orders[second])
    );
  }
}
