import { grown } from "../../../kernel/arrays.ts";
import { NO_TIMER, type Timer } from "../../../kernel/calendar.ts";
import type { ComponentContext } from "../../../kernel/context.ts";

/**
 * Integrates one rate for any number of agents. Each waits for the integral to reach a threshold of its own, and only
 * the lowest threshold is on the calendar, so a change of rate costs the same however many wait.
 */
export class HazardClock {
  rate = 0;
  size = 0;
  /** The integral, as of the time `since`. */
  private integral = 0;
  private since = 0;
  /** A heap of agents by threshold. */
  private thresholds = new Float64Array(4);
  private agents = new Int32Array(4);
  private timer: Timer = NO_TIMER;

  constructor(
    private readonly context: ComponentContext,
    private readonly token: number,
    /** Each agent's place in the heap of its clock. Clocks that have no agent in common may share this. */
    private readonly positions: Int32Array,
  ) {}

  /** The agent with the lowest threshold. */
  get first(): number {
    return this.agents[0];
  }

  /** How much more must be integrated before an agent's threshold is reached. */
  leftFor(agent: number): number {
    return Math.max(this.thresholds[this.positions[agent]] - this.reading, 0);
  }

  setRate(rate: number): void {
    if (rate === this.rate) return;
    this.integral = this.reading;
    this.since = this.context.now;
    this.rate = rate;
    this.reschedule();
  }

  add(agent: number, amount: number): void {
    if (this.size === 0) {
      // Starting again from 0 keeps the digits of the thresholds.
      this.integral = 0;
      this.since = this.context.now;
    } else if (this.size === this.agents.length) {
      this.thresholds = grown(this.thresholds);
      this.agents = grown(this.agents);
    }
    this.thresholds[this.size] = this.reading + amount;
    this.agents[this.size] = agent;
    this.sift(this.size, this.size++);
    if (this.first === agent) this.reschedule();
  }

  remove(agent: number): void {
    const position = this.positions[agent];
    if (position < --this.size) this.sift(this.size, position);
    if (position === 0) this.reschedule();
  }

  private get reading(): number {
    return this.integral + this.rate * (this.context.now - this.since);
  }

  private reschedule(): void {
    const { timers, now } = this.context;
    timers.cancel(this.timer);
    if (this.size === 0 || this.rate === 0) return;
    const due = Math.max(this.since + (this.thresholds[0] - this.integral) / this.rate, now);
    if (Number.isFinite(due)) this.timer = timers.at(due, this.token);
  }

  /** Moves the entry at `source` into the heap, by way of the vacant position `start`. */
  private sift(source: number, start: number): void {
    const { thresholds, agents, size } = this;
    const threshold = thresholds[source];
    const agent = agents[source];
    let position = start;
    while (position > 0 && thresholds[(position - 1) >> 1] > threshold)
      position = this.move((position - 1) >> 1, position);
    for (let child = 2 * position + 1; child < size; child = 2 * position + 1) {
      if (child + 1 < size) child += +(thresholds[child + 1] < thresholds[child]);
      if (thresholds[child] >= threshold) break;
      position = this.move(child, position);
    }
    thresholds[position] = threshold;
    agents[position] = agent;
    this.positions[agent] = position;
  }

  /** Returns the position that is now vacant. */
  private move(from: number, to: number): number {
    this.thresholds[to] = this.thresholds[from];
    this.agents[to] = this.agents[from];
    this.positions[this.agents[to]] = to;
    return from;
  }
}
