import { TIME_SLOT } from "../expression/tree.ts";
import { TimeGrid } from "../numerics/grid.ts";
import { type Activity, HANDLE, KERNEL } from "./activity.ts";
import type { EventStream } from "./events.ts";

/**
 * The points of the integration grid. A boundary runs after everything else at its time, and exists only in a run
 * where something asks for boundaries.
 */
export class Boundaries {
  /** The time of the next boundary; infinite while there are none. */
  nextTime = Number.POSITIVE_INFINITY;
  private nextIndex = 0;
  private timeGrid: TimeGrid | undefined = undefined;
  private readonly listeners: ((index: number) => void)[] = [];
  private readonly deferred = new Map<number, (() => void)[]>();

  constructor(
    readonly dt: number,
    private readonly values: Float64Array,
    private readonly activity: Activity,
    private readonly events: EventStream,
  ) {}

  get grid(): TimeGrid {
    this.timeGrid ??= new TimeGrid(0, this.dt);
    return this.timeGrid;
  }

  get exist(): boolean {
    return this.nextTime !== Number.POSITIVE_INFINITY;
  }

  /** Makes boundaries exist from now on. `listener` runs at each, with its index. */
  require(listener?: (index: number) => void): void {
    if (listener) this.listeners.push(listener);
    if (this.exist) return;
    const now = this.values[TIME_SLOT];
    const last = this.grid.lastIndex(now);
    this.nextIndex = this.grid.at(last) === now ? last : last + 1;
    this.nextTime = this.grid.at(this.nextIndex);
  }

  /** If a boundary is still to come at exactly `time`, runs `action` as its last part and returns true. */
  deferTo(time: number, action: () => void): boolean {
    if (time < this.nextTime) return false;
    const index = this.grid.lastIndex(time);
    if (this.grid.at(index) !== time) return false;
    const actions = this.deferred.get(index);
    if (actions) actions.push(action);
    else this.deferred.set(index, [action]);
    return true;
  }

  /** @internal Moves the clock to the next boundary and runs it. */
  pass(): void {
    const index = this.nextIndex++;
    this.values[TIME_SLOT] = this.nextTime;
    this.nextTime = this.grid.at(this.nextIndex);
    this.activity.enter(KERNEL, HANDLE);
    for (const listener of this.listeners) {
      listener(index);
      this.events.flush();
    }
    const actions = this.deferred.get(index);
    if (!actions) return;
    this.deferred.delete(index);
    this.activity.enter(KERNEL, HANDLE);
    for (const action of actions) action();
  }
}
