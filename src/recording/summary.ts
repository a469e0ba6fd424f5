import type { Statistic } from "../document/types.ts";
import { TIME_SLOT } from "../expression/tree.ts";
import type { StateCell, StateObserver } from "../kernel/state.ts";
import { type Figures, Statistics } from "./statistics.ts";

/** A clock that runs as fast as some state is large: staffed time, say, where that state is the staff. */
export class Exposure implements StateObserver {
  private before = 0;
  private since = 0;
  private weight: number;

  constructor(
    cell: StateCell,
    private readonly values: Float64Array,
  ) {
    this.weight = cell.value || 0;
    cell.observeChanges(this);
  }

  get now(): number {
    return this.before + this.weight * (this.values[TIME_SLOT] - this.since);
  }

  observe(cell: StateCell): void {
    this.before = this.now;
    this.since = this.values[TIME_SLOT];
    this.weight = cell.value;
  }
}

/** Statistics of a state variable over time, or over an exposure. */
export class Summary implements StateObserver {
  private readonly statistics: Statistics;
  private firstTime = Number.NaN;
  private lastTime = Number.NaN;

  constructor(
    wanted: readonly Statistic[],
    private readonly values: Float64Array,
    private readonly exposure?: Exposure,
  ) {
    this.statistics = new Statistics([...wanted, "last", "count"]);
  }

  observe(cell: StateCell): void {
    const { statistics, now } = this;
    if (statistics.count > 0) statistics.weighLast(now - this.lastTime);
    else this.firstTime = now;
    this.lastTime = now;
    statistics.note(cell.value);
  }

  /** Call once, at the end of the run. */
  close(): Figures {
    const { now } = this;
    if (this.statistics.count > 0) this.statistics.weighLast(now - this.lastTime);
    return this.statistics.figures(now - this.firstTime);
  }

  private get now(): number {
    return this.exposure ? this.exposure.now : this.values[TIME_SLOT];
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
