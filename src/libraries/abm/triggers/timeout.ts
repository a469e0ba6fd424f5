import type { Value } from "../../../kernel/value.ts";
import type { Agents } from "../agents.ts";
import type { TimedTrigger, Transition } from "../chart.ts";
import { DUE, NEVER, NOTE } from "../schedule.ts";

/** Fires once, a sampled time after the agent enters the state. Its note is that delay. */
export class Timeout implements TimedTrigger {
  constructor(
    private readonly agents: Agents,
    readonly transition: Transition,
    private readonly slot: number,
    private readonly delay: Value,
  ) {}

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
