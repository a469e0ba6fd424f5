import { TIME_SLOT } from "../expression/tree.ts";

/** The time of the present dispatch. Expressions read it in the table of values, and hot paths here, which is quicker. */
export class Clock {
  /** V8 would keep a field that starts as 0 as an integer, and discard compiled code at its first fraction. */
  now = Number.NaN;

  constructor(private readonly values: Float64Array) {
    this.moveTo(0);
  }

  /** @inline */
  moveTo(time: number): void {
    this.now = time;
    this.values[TIME_SLOT] = time;
  }
}
