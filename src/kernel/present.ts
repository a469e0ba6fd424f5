import type { Transfer } from "./transfer.ts";

/** Something to do at the present time. */
export interface Action {
  /** Returns the transfer to offer, if that is what it comes to: the loop then has one place that makes offers. */
  dispatch(): Transfer | undefined;
}

/** A place in the line for the present. Whoever owns one reuses it, so that scheduling allocates nothing. */
export class Entry {
  next: Entry | undefined = undefined;
  /** A cancelled entry stays in line and counts for nothing. It cannot be reused. */
  isCancelled = false;

  constructor(readonly action: Action) {}
}

/**
 * The entries due at the present time, in order of insertion. Storing a pointer costs V8 a write barrier and there is
 * mostly one entry, so that case stores as few as it can.
 */
export class Present {
  first: Entry | undefined = undefined;
  /** Kept only while there are several. */
  private last: Entry | undefined = undefined;

  get isEmpty(): boolean {
    while (this.first?.isCancelled) this.remove(this.first);
    return this.first === undefined;
  }

  push(entry: Entry): void {
    const { first } = this;
    if (first === undefined) this.first = entry;
    else {
      (first.next === undefined ? first : (this.last as Entry)).next = entry;
      this.last = entry;
    }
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
}
