import { TIME_SLOT } from "../../expression/tree.ts";
import type { StateCell, StateObserver } from "../../kernel/state.ts";
import type { Trail } from "../../kernel/trail.ts";
import { Series } from "../../recording/series.ts";
import type { System } from "./system.ts";

/** The levels and equations that somebody observes, the clock likewise, and whether their observers can wait for the end of a leap. */
export class Audience {
  /** In order of publication. They are the columns of a trail. */
  readonly cells: StateCell[] = [];
  readonly slots: readonly number[];
  readonly canWait: boolean;
  private readonly lookouts: readonly StateObserver[];
  private readonly series: readonly Series[];

  constructor(cells: readonly StateCell[], { stocks, order }: System) {
    for (const { slot } of stocks) if (cells[slot].isObserved) this.cells.push(cells[slot]);
    for (const slot of order) if (cells[slot].isObserved) this.cells.push(cells[slot]);
    if (cells[TIME_SLOT].isObserved) this.cells.push(cells[TIME_SLOT]);
    this.slots = this.cells.map(({ slot }) => slot);
    this.canWait = this.cells.every((cell) => cell.canLeaveTrail);
    const observers = new Set(this.cells.flatMap((cell) => cell.changeObservers));
    this.lookouts = [...observers].filter((observer) => observer.wouldAct);
    this.series = [...observers].filter((observer) => observer instanceof Series);
  }

  /** Whether nothing on a trail calls for action. `values` is the table at its last row, and is left as such. */
  accepts({ cells, width, rows }: Trail, values: Float64Array): boolean {
    const { slots, lookouts, series } = this;
    if (series.length > 0 && !series[0].hasRoomFor(rows * series.length)) return false;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < width; column++) {
        const value = cells[row * width + column];
        if (value - value !== 0) return false;
        values[slots[column]] = value;
      }
      for (let place = 0; place < lookouts.length; place++)
        if (lookouts[place].wouldAct?.(values) === true) return false;
    }
    return true;
  }
}
