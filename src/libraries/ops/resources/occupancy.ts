import type { ComponentContext } from "../../../kernel/context.ts";
import { Gauged } from "../../../kernel/gauged.ts";
import type { StateCell } from "../../../kernel/state.ts";
import { checkedAmount } from "../params.ts";

export interface Units {
  readonly capacity: number;
  readonly busy: number;
  /** Units that can be taken. It is negative while more are busy than are on shift. */
  readonly free: number;
  readonly down: number;
}

export function wholeUnits(size: number): number {
  return checkedAmount(Math.floor(size), "the number of units", 0);
}

/** Publishes how some units are used. */
export class Occupancy extends Gauged {
  private readonly capacity: StateCell;
  private readonly busy: StateCell;
  private readonly idle: StateCell;
  private readonly down: StateCell;
  private readonly staffed: StateCell;
  private readonly utilization: StateCell;
  /** These seldom change, so the rest are published without them. */
  private lastStaffed = -1;
  private lastDown = -1;

  constructor(
    context: ComponentContext,
    private readonly units: Units,
  ) {
    super();
    this.capacity = context.state("capacity");
    this.busy = context.state("busy");
    this.idle = context.state("idle");
    this.down = context.state("down");
    this.staffed = context.state("staffed");
    this.utilization = context.state("utilization");
  }

  start(): void {
    this.capacity.publish(this.units.capacity);
    this.startGauges([this.busy, this.idle, this.down, this.staffed, this.utilization]);
  }

  resized(): void {
    this.capacity.publish(this.units.capacity);
    this.changed();
  }

  protected publishGauges(): void {
    const { busy, capacity, free, down } = this.units;
    const staffed = Math.max(busy, capacity);
    this.busy.publish(busy);
    this.idle.publish(Math.max(free, 0));
    if (down !== this.lastDown) this.down.publish(down);
    if (staffed !== this.lastStaffed) this.staffed.publish(staffed);
    this.lastDown = down;
    this.lastStaffed = staffed;
    this.utilization.publish(busy > 0 ? busy / staffed : 0);
  }
}
