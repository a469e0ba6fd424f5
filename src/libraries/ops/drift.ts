import { transitiveInputsOf, type ValuePlan } from "../../kernel/value-plan.ts";
import type { ComponentSetup, ModelSetup } from "../../prepare/setup.ts";

/** Warns of values that are meant to be followed exactly, but that slide with the clock and so are only sampled. */
export class Drift {
  private readonly checks: (() => void)[] = [];

  constructor(private readonly model: ModelSetup) {}

  check(plan: ValuePlan, param: string, fix: string, setup: ComponentSetup): void {
    const { equations, document } = this.model;
    this.checks.push(() => {
      if (!transitiveInputsOf(plan, equations).readsTime) return;
      const dt = document.model.time?.integration?.dt ?? 1;
      const message = `\`${param}\` changes with the clock, and is looked at only once per integration step of ${dt}`;
      setup.warn("sampled-value", param, message, fix);
    });
  }

  /** Call once every equation is known. */
  report(): void {
    for (const check of this.checks) check();
  }
}
