import { NO_TIMER } from "../../../kernel/timers.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import { distributions } from "../../../random/distributions.ts";
import type { Agents } from "../agents.ts";
import type { Racer, Transition } from "../chart.ts";
import { DUE, NEVER, NO_LINE, NOTE } from "../schedule.ts";

/** Fires once, a sampled time after the agent enters the state. Its note is that delay. */
export class Timeout implements Racer {
  readonly line: number;

  constructor(
    protected readonly agents: Agents,
    readonly transition: Transition,
    protected readonly slot: number,
    private readonly delay: Value,
  ) {
    this.line = isContinuous(delay.plan) ? NO_LINE : agents.schedule.addLine();
  }

  draw(agent: number): void {
    const { schedule } = this.agents;
    schedule.records[schedule.cellOf(agent, this.slot) + NOTE] = this.drawDelay(agent);
  }

  drawDelay(agent: number): number {
    return Math.max(this.delay.sample(agent), 0);
  }

  start(agent: number): void {
    const { schedule, context } = this.agents;
    const cell = schedule.cellOf(agent, this.slot);
    schedule.records[cell + DUE] = context.now + schedule.records[cell + NOTE];
  }

  stop(_agent: number): void {}

  /** A timeout with a guard is either separate or its state's only timed trigger, so nothing is left to wait for. */
  refused(agent: number): void {
    this.agents.schedule.disarm(agent);
  }
}

/**
 * A timeout with a timer of its own, whose handle is its note once it has started. Where it might become the agent's
 * earliest trigger only later, this keeps the place among ties that it took when the agent entered the state.
 */
export class SeparateTimeout extends Timeout {
  override start(agent: number): void {
    const { schedule, context, wave } = this.agents;
    const { records } = schedule;
    const cell = schedule.cellOf(agent, this.slot);
    const delay = records[cell + NOTE];
    const isInWave = delay === 0 && wave.join(agent, this.transition);
    records[cell + DUE] = NEVER;
    records[cell + NOTE] = isInWave ? NO_TIMER : schedule.ownTimer(agent, this.slot, context.now + delay);
  }

  override stop(agent: number): void {
    const { schedule, context } = this.agents;
    context.timers.cancel(schedule.records[schedule.cellOf(agent, this.slot) + NOTE]);
  }

  override refused(): void {}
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
