import type { StateCell, StateObserver } from "../../kernel/state.ts";
import type { Trail } from "../../kernel/trail.ts";
import type { System } from "./system.ts";

/** The levels and equations that somebody observes, and whether their observers can wait for the end of a leap. */
export class Audience {
  /** In order of publication. They are the columns of a trail. */
  readonly cells: StateCell[] = [];
  readonly slots: readonly number[];
  readonly canWait: boolean;
  private readonly lookouts: readonly StateObserver[];

  constructor(cells: readonly StateCell[], { stocks, order }: System) {
    for (const { slot } of stocks) if (cells[slot].isObserved) this.cells.push(cells[slot]);
    for (const slot of order) if (cells[slot].isObserved) this.cells.push(cells[slot]);
    this.slots = this.cells.map(({ slot }) => slot);
    this.canWait = this.cells.every((cell) => cell.canLeaveTrail);
    const observers = new Set(this.cells.flatMap((cell) => cell.changeObservers));
    this.lookouts = [...observers].filter((observer) => observer.wouldAct);
  }

  /** Whether nothing on a trail calls for action. `values` is the table at its last row, and is left as such. */
  accepts({ cells, width, rows }: Trail, values: Float64Array): boolean {
    const { slots, lookouts } = this;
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
