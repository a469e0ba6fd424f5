import type { ComponentContext } from "../../kernel/context.ts";
import { NO_TIMER, type Timers } from "../../kernel/timers.ts";
import type { TimedTrigger } from "./chart.ts";

/** The due time of a trigger that is not running. */
export const NEVER = Number.POSITIVE_INFINITY;

/** The fields of a trigger's cell: when it is due, and a number that the trigger keeps for itself. */
export const DUE = 0;
export const NOTE = 1;
const CELL_FIELDS = 2;

/**
 * What a population has on the calendar. An agent waits only for the earliest of its state's triggers, and each firing
 * is a dispatch of its own, whose token is the agent. Negative tokens are chores of the whole population.
 */
export class Schedule {
  /** For each agent, its timer and then a cell for each trigger of its present state. */
  readonly records: Float64Array;
  private readonly stride: number;
  private readonly timers: Timers;
  private readonly chores: (() => void)[] = [];

  constructor(
    private readonly context: ComponentContext,
    size: number,
    mostTriggers: number,
  ) {
    this.stride = 1 + mostTriggers * CELL_FIELDS;
    this.records = new Float64Array(size * this.stride).fill(NO_TIMER);
    this.timers = context.timers;
  }

  /** Returns the token that a timer needs to run `chore`. */
  addChore(chore: () => void): number {
    return -this.chores.push(chore);
  }

  runChore(token: number): void {
    this.chores[~token]();
  }

  /** Where in `records` a trigger's cell starts. `slot` is the trigger's place among those of its state. */
  cellOf(agent: number, slot: number): number {
    return agent * this.stride + 1 + slot * CELL_FIELDS;
  }

  isDue(agent: number, slot: number): boolean {
    return this.records[this.cellOf(agent, slot) + DUE] <= this.context.now;
  }

  /** Has an agent that is waiting for nothing wait for the earliest of its triggers. */
  arm(agent: number, triggers: readonly TimedTrigger[]): void {
    const time = this.earliest(agent, triggers);
    if (time !== NEVER) this.records[agent * this.stride] = this.timers.at(time, agent);
  }

  /** Follows a change to the due time of a rate. A timeout that is still the earliest keeps its place. */
  rearm(agent: number, triggers: readonly TimedTrigger[]): void {
    if (this.timers.dueTime(this.records[agent * this.stride]) === this.earliest(agent, triggers)) return;
    this.disarm(agent);
    this.arm(agent, triggers);
  }

  disarm(agent: number): void {
    const timer = this.records[agent * this.stride];
    if (timer === NO_TIMER) return;
    this.records[agent * this.stride] = NO_TIMER;
    this.timers.cancel(timer);
  }

  /** Forgets the agent's timer, which has just fired. */
  noteFired(agent: number): void {
    this.records[agent * this.stride] = NO_TIMER;
  }

  private earliest(agent: number, triggers: readonly TimedTrigger[]): number {
    let time = NEVER;
    for (let slot = 0; slot < triggers.length; slot++) {
      const due = this.records[this.cellOf(agent, slot) + DUE];
      if (due < time) time = due;
    }
    return time;
  }
}
