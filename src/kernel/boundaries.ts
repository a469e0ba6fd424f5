import { TimeGrid } from "../numerics/grid.ts";
import { type Activity, HANDLE, KERNEL } from "./activity.ts";
import { type Appointment, Appointments } from "./appointments.ts";
import type { Clock } from "./clock.ts";
import type { EventStream } from "./events.ts";

/** A shorter stretch is not worth a leap. */
const SHORTEST_LEAP = 4;

/** What a listener can tell the kernel about itself. */
export interface BoundaryTraits {
  /** The work that it does at each boundary, in ordinary dispatches. It keeps a run that is driven in slices responsive. */
  readonly work: number;
  /** Whether it has, at present, no effect but on the table of values and on records. */
  readonly isQuiet: boolean;
  /**
   * Does its part in up to `most` boundaries from `first`, and returns how many, which may be 0.
   * It is asked only while it is quiet and nothing else happens, and never for the first or the last boundary of a run.
   */
  leap(first: number, most: number): number;
}

/**
 * The points of the integration grid. A boundary runs after everything else at its time, and exists only in a run
 * where something asks for boundaries.
 */
export class Boundaries {
  /** The time of the next boundary; infinite while there are none. */
  nextTime = Number.POSITIVE_INFINITY;
  /** @internal What one boundary costs beyond an ordinary dispatch. */
  extraWork = 0;
  private nextIndex = 0;
  private timeGrid: TimeGrid | undefined = undefined;
  private readonly listeners: ((index: number) => void)[] = [];
  /** The traits of the only listener. */
  private leaper: BoundaryTraits | undefined = undefined;
  private readonly appointments = new Appointments();
  /** The time that was last found to be on the grid. */
  private timeOnGrid = Number.NaN;

  constructor(
    readonly dt: number,
    private readonly clock: Clock,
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

  /** @internal */
  get mayLeap(): boolean {
    return this.leaper !== undefined && this.nextIndex > 0 && this.leaper.isQuiet;
  }

  /** Makes boundaries exist from now on. `listener` runs at each, with its index, after those that came before it. */
  require(listener?: (index: number) => void, traits?: BoundaryTraits): void {
    if (listener) this.leaper = this.listeners.push(listener) === 1 ? traits : undefined;
    this.extraWork += traits?.work ?? 0;
    if (this.exist) return;
    const now = this.clock.now;
    const last = this.grid.lastIndex(now);
    this.moveTo(this.grid.at(last) === now ? last : last + 1);
    this.activity.askForAttention();
  }

  /** If a boundary is still to come at exactly `time`, makes the appointment for it and returns true. */
  deferTo(time: number, appointment: Appointment): boolean {
    if (time < this.nextTime) return false;
    if (time !== this.nextTime && time !== this.timeOnGrid) {
      if (this.grid.at(this.grid.lastIndex(time)) !== time) return false;
      this.timeOnGrid = time;
    }
    appointment.time = time;
    this.appointments.add(appointment);
    return true;
  }

  /** @internal Moves the clock to the next boundary and runs it. */
  pass(): void {
    const { listeners, nextIndex: index } = this;
    this.clock.moveTo(this.nextTime);
    this.moveTo(index + 1);
    for (let place = 0; place < listeners.length; place++) {
      this.activity.enter(KERNEL, HANDLE);
      listeners[place](index);
      if (this.events.isActive) this.events.flush();
    }
    this.activity.enter(KERNEL, HANDLE);
    this.appointments.keep(this.clock.now);
  }

  /** @internal Runs up to `most` boundaries at once, stopping short of the last one due by `limit`. Returns how many. */
  leap(limit: number, most: number): number {
    const first = this.nextIndex;
    const end = Math.min(limit, this.appointments.earliest?.time ?? limit);
    if (end - this.nextTime < SHORTEST_LEAP * this.dt) return 0;
    const room = Math.min(this.grid.lastIndex(end) - first, most);
    const count = room < SHORTEST_LEAP ? 0 : this.leaper?.leap(first, room);
    if (!count) return 0;
    this.clock.moveTo(this.grid.at(first + count - 1));
    this.moveTo(first + count);
    this.activity.enter(KERNEL, HANDLE);
    return count;
  }

  private moveTo(index: number): void {
    this.nextIndex = index;
    this.nextTime = this.grid.at(index);
  }
}
