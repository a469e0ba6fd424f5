import { NO_TIMER } from "../../kernel/calendar.ts";
import type { ComponentContext } from "../../kernel/context.ts";
import type { Timers } from "../../kernel/timers.ts";

/** The due time of a trigger that is not running. */
export const NEVER = Number.POSITIVE_INFINITY;

/** The fields of a trigger's cell: when it is due, and a number that the trigger keeps for itself. */
export const DUE = 0;
export const NOTE = 1;
const CELL_FIELDS = 2;

/**
 * What a population has on the calendar. An agent has one timer, for the earliest of its state's triggers, with the
 * agent as its token. Negative tokens are chores of the whole population.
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

  /** Sets the timer of an agent that has none, for the earliest of its first `triggers` cells. */
  arm(agent: number, triggers: number): void {
    const { records } = this;
    let earliest = NEVER;
    for (let slot = 0; slot < triggers; slot++) {
      const due = records[this.cellOf(agent, slot) + DUE];
      if (due < earliest) earliest = due;
    }
    if (earliest !== NEVER) records[agent * this.stride] = this.timers.at(earliest, agent);
  }

  /** Follows a change to a due time. */
  rearm(agent: number, triggers: number): void {
    this.disarm(agent);
    this.arm(agent, triggers);
  }

  disarm(agent: number): void {
    const timer = this.records[agent * this.stride];
    if (timer === NO_TIMER) return;
    this.timers.cancel(timer);
    this.fired(agent);
  }

  /** Forgets a timer that has left the calendar. */
  fired(agent: number): void {
    this.records[agent * this.stride] = NO_TIMER;
  }
}
