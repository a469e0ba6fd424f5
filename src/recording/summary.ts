import type { Statistic } from "../document/types.ts";
import { TIME_SLOT } from "../expression/tree.ts";
import type { StateCell, StateObserver } from "../kernel/state.ts";
import { type Figures, Statistics } from "./statistics.ts";

/** Statistics of a state variable over time. */
export class Summary implements StateObserver {
  private readonly statistics: Statistics;
  private firstTime = Number.NaN;
  private lastTime = Number.NaN;

  constructor(
    wanted: readonly Statistic[],
    private readonly values: Float64Array,
  ) {
    this.statistics = new Statistics([...wanted, "last", "count"]);
  }

  observe(cell: StateCell): void {
    const { statistics } = this;
    const now = this.values[TIME_SLOT];
    if (statistics.count > 0) statistics.weighLast(now - this.lastTime);
    else this.firstTime = now;
    this.lastTime = now;
    statistics.note(cell.value);
  }

  /** Call once, at the end of the run. */
  close(): Figures {
    const now = this.values[TIME_SLOT];
    if (this.statistics.count > 0) this.statistics.weighLast(now - this.lastTime);
    return this.statistics.figures(now - this.firstTime);
  }
}

/** Statistics of state that is published once per entity, over the entities. */
export class Tally implements StateObserver {
  private readonly statistics: Statistics;

  constructor(wanted: readonly Statistic[]) {
    this.statistics = new Statistics([...wanted, "count"]);
  }

  observe(cell: StateCell): void {
    this.statistics.note(cell.value);
    this.statistics.weighLast(1);
  }

  close(): Figures {
    return this.statistics.figures(this.statistics.count);
  }
}
