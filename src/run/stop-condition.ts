import type { Kernel } from "../kernel/kernel.ts";
import type { StateObserver } from "../kernel/state.ts";
import type { Value } from "../kernel/value.ts";
import { inputsOf, type ValuePlan } from "../kernel/value-plan.ts";
import { Stream } from "../random/stream.ts";

/** An experiment's `stopWhen`. It holds or not after every dispatch, but is evaluated only when that may have changed. */
export class StopCondition implements StateObserver {
  isDue = true;
  /** The clock and computed state change without telling anyone. */
  private readonly isAlwaysDue: boolean;
  private readonly value: Value;

  constructor(
    private readonly kernel: Kernel,
    plan: ValuePlan,
  ) {
    const { slots, readsTime } = inputsOf(plan);
    const cells = slots.map((slot) => kernel.state.cells[slot]);
    this.isAlwaysDue = readsTime || cells.some((cell) => cell.plan.computed);
    if (!this.isAlwaysDue) for (const cell of cells) cell.observeChanges(this);
    this.value = kernel.createValue(plan, kernel.entities.attributes, new Stream(kernel.settings.seed, "stopWhen"));
  }

  observe(): void {
    this.isDue = true;
    this.kernel.activity.needsAttention = true;
  }

  wouldAct(values: Float64Array): boolean {
    return this.value.sampleFrom(values) !== 0;
  }

  isMet(): boolean {
    if (this.isDue === false) return false;
    this.isDue = this.isAlwaysDue;
    return this.value.sample() !== 0;
  }
}
