import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import { distributions } from "../../../random/distributions.ts";
import type { Agents } from "../agents.ts";
import type { TimedTrigger, Transition } from "../chart.ts";
import { DUE, NEVER, NOTE } from "../schedule.ts";

/** Fires once, a sampled time after the agent enters the state. Its note is that delay. */
export class Timeout implements TimedTrigger {
  readonly isContinuous: boolean;

  constructor(
    private readonly agents: Agents,
    readonly transition: Transition,
    private readonly slot: number,
    private readonly delay: Value,
  ) {
    this.isContinuous = isContinuous(delay.plan);
  }

  draw(agent: number): void {
    const { schedule } = this.agents;
    schedule.records[schedule.cellOf(agent, this.slot) + NOTE] = Math.max(this.delay.sample(agent), 0);
  }

  start(agent: number): void {
    const { schedule, context } = this.agents;
    const cell = schedule.cellOf(agent, this.slot);
    schedule.records[cell + DUE] = context.now + schedule.records[cell + NOTE];
  }

  stop(): void {}

  refused(agent: number): void {
    const { schedule } = this.agents;
    schedule.records[schedule.cellOf(agent, this.slot) + DUE] = NEVER;
  }
}

/** A distribution that can shrink to one value counts only if its literal arguments rule that out. */
function isContinuous(plan: ValuePlan): boolean {
  if (plan.kind !== "distribution") return false;
  const { exponential, gamma, weibull, triangular, uniform, normal, lognormal } = distributions;
  const { distribution, operands } = plan;
  const [first, second] = operands.map((operand) => (operand.kind === "literal" ? Number(operand.value) : Number.NaN));
  if (distribution === uniform) return first < second;
  if (distribution === normal || distribution === lognormal) return second > 0;
  return [exponential, gamma, weibull, triangular].some((continuous) => continuous === distribution);
}
