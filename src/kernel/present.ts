import type { Activity } from "./activity.ts";
import type { Route } from "./route.ts";

/** Something due at the present time. It is in line once at most, so that scheduling allocates nothing. */
export interface Entry {
  next: Entry | undefined;
  isCancelled: boolean;
  /** Called when it has left the line after being cancelled. */
  discard?(): void;
  /**
   * Takes itself off the head of the line, where V8 knows its class, and does its work. Returns the route whose entity
   * is to be offered, if that is what it comes to: the loop then has one place that makes offers.
   */
  dispatch(present: Present): Route | undefined;
}

/** An entry that calls a function. Once cancelled, it cannot be reused. */
export class Errand implements Entry {
  next: Entry | undefined = undefined;
  isCancelled = false;

  constructor(private readonly action: { run(): void }) {}

  dispatch(present: Present): undefined {
    present.remove(this);
    this.action.run();
  }
}

/**
 * The entries due at the present time, in order of insertion. Storing a pointer costs V8 a write barrier and there is
 * mostly one entry, so that case stores as few as it can.
 */
export class Present {
  first: Entry | undefined = undefined;
  /** How many entries in line are cancelled. */
  cancelled = 0;
  /** Kept only while there are several. */
  private last: Entry | undefined = undefined;

  constructor(private readonly activity: Activity) {}

  get isEmpty(): boolean {
    this.dropCancelled();
    return this.first === undefined;
  }

  /** An entry that is cancelled stays in line until it is first, and counts for nothing. */
  cancel(entry: Entry): void {
    entry.isCancelled = true;
    this.cancelled++;
    this.activity.needsAttention = true;
  }

  dropCancelled(): void {
    for (let entry = this.first; entry?.isCancelled; entry = this.first) {
      this.first = entry.next;
      entry.next = undefined;
      entry.discard?.();
      this.cancelled--;
    }
  }

  push(entry: Entry): void {
    if (this.first === undefined) this.first = entry;
    else this.append(this.first, entry);
  }

  /** Puts an entry ahead of all others. */
  unshift(entry: Entry): void {
    if (this.first?.next === undefined) this.last = this.first;
    entry.next = this.first;
    this.first = entry;
  }

  /** Removes `entry`, which is the first. */
  remove(entry: Entry): void {
    if (entry.next === undefined) this.first = undefined;
    else {
      this.first = entry.next;
      entry.next = undefined;
    }
  }

  private append(first: Entry, entry: Entry): void {
    (first.next === undefined ? first : (this.last as Entry)).next = entry;
    this.last = entry;
  }
}
