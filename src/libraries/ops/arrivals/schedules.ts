import type { ComponentContext } from "../../../kernel/context.ts";
import type { Timers } from "../../../kernel/timers.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import { TimeGrid } from "../../../numerics/grid.ts";
import { faultOf } from "../data/piecewise.ts";

/** Keeps one timer of a source pending for its next arrival. */
export interface Schedule {
  /** Called once every component has started. */
  begin(): void;
  /** Returns whether the timer that has fired is an arrival. */
  isArrival(): boolean;
  /** Sets the next timer. */
  advance(): void;
  stop?(): void;
}

export class Gaps implements Schedule {
  constructor(
    private readonly timers: Timers,
    private readonly gap: Value,
    private readonly first: Value,
  ) {}

  begin(): void {
    this.timers.after(this.first.sampleDuration());
  }

  isArrival(): boolean {
    return true;
  }

  advance(): void {
    this.timers.after(this.gap.sampleDuration());
  }
}

/** Why these cannot be the times of a timetable, and the one at fault; the period's place is after the last. */
export function timetableFault(times: readonly number[], period?: number): ReturnType<typeof faultOf> {
  return times[0] < 0 ? { point: 0, message: `the time ${times[0]} is before the start` } : faultOf(times, period);
}

export class Timetable implements Schedule {
  private times: number[] = [];
  private recurrences: TimeGrid[] = [];
  private next = 0;

  constructor(
    private readonly context: ComponentContext,
    private readonly entries: readonly ValuePlan[],
    private readonly period: ValuePlan | undefined,
  ) {}

  begin(): void {
    const evaluate = (plan: ValuePlan): number =>
      plan.kind === "literal" ? Number(plan.value) : this.context.value(plan).sample();
    const period = this.period && evaluate(this.period);
    this.times = this.entries.map(evaluate);
    const fault = timetableFault(this.times, period);
    if (fault) throw new Error(fault.message);
    if (period !== undefined) this.recurrences = this.times.map((time) => new TimeGrid(time, period));
    this.advance();
  }

  isArrival(): boolean {
    return true;
  }

  advance(): void {
    const { context, times, recurrences } = this;
    const cycle = Math.floor(this.next / times.length);
    const entry = this.next++ % times.length;
    if (cycle === 0) context.timers.at(times[entry]);
    else if (recurrences.length > 0) context.timers.at(Math.max(recurrences[entry].at(cycle), context.now));
  }
}
