import { KERNEL } from "../kernel/activity.ts";
import { BudgetExceeded, budgetNamed } from "../kernel/budgets.ts";
import type { Kernel } from "../kernel/kernel.ts";
import type { StateCell, StateObserver } from "../kernel/state.ts";

/** Counts the points of all the series in a run. */
class PointCount {
  points = 0;
}

/** The values of a state variable, each with its time. */
export class Series implements StateObserver {
  readonly times: number[] = [];
  readonly values: number[] = [];
  private readonly count: PointCount;

  constructor(
    private readonly key: string,
    private readonly kernel: Kernel,
  ) {
    this.count = kernel.shared(PointCount);
  }

  observe(cell: StateCell): void {
    if (++this.count.points > this.kernel.settings.budgets.recordedPoints) this.refuseMore(cell);
    this.times.push(this.kernel.now);
    this.values.push(cell.value);
  }

  private refuseMore({ plan }: StateCell): never {
    const budget = budgetNamed(this.kernel.settings.budgets, "recordedPoints");
    const message = `the series ${this.key} has ${this.times.length} points; record it at a longer interval (${budget})`;
    throw new BudgetExceeded(message, plan.owner === KERNEL ? undefined : plan.owner);
  }
}
