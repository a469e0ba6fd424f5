import type { ComponentContext } from "../../kernel/context.ts";
import type { Prompts } from "../../kernel/prompts.ts";
import { NO_TIMER, type Timer, type Timers } from "../../kernel/timers.ts";
import { AgentHeap } from "./agent-heap.ts";
import { AgentLine, LINK_FIELDS } from "./agent-line.ts";
import type { TimedTrigger } from "./chart.ts";

/** The due time of a trigger that is not running. */
export const NEVER = Number.POSITIVE_INFINITY;

/** The fields of a trigger's cell: when it is due, and a number that the trigger keeps for itself. */
export const DUE = 0;
export const NOTE = 1;
const CELL_FIELDS = 2;

/** In place of a timer of its own, an agent may be waiting in the heap, in the wave, or in a line, counting down. */
const IN_HEAP = -2;
const IN_WAVE = -3;
const IN_FIRST_LINE = -4;

/** The line of a trigger whose times have a continuous distribution. */
export const NO_LINE = -1;

/**
 * What a population has on the calendar. An agent waits only for the earliest of its state's triggers, and each firing
 * is a dispatch of its own, whose token is the agent. Negative tokens are chores of the whole population.
 *
 * Most waits share a timer, which saves memory and leaves the order of dispatch as it was. Times drawn from a continuous
 * distribution tie with nothing, so they wait in a heap. Other timeouts each have a line. The wave is the agents that,
 * at the start, set a timeout of 0, with nothing between them.
 */
export class Schedule {
  /** For each agent, its timer and then a cell for each trigger of its present state. */
  readonly records: Float64Array;
  /** Whether agents may join the wave. */
  isWaveOpen = false;
  private readonly stride: number;
  private readonly timers: Timers;
  private readonly chores: (() => void)[] = [];
  private readonly heap: AgentHeap;
  private readonly heapToken: number;
  /** Handles soon outgrow small integers, and V8 would drop its code for this class if the field began as one. */
  private heapTimer: Timer = Number.NaN;
  private readonly lines: AgentLine[] = [];
  private links: Float64Array | undefined = undefined;
  private readonly wave: Prompts;
  /** No agent below this is in the wave. */
  private waveFront = 0;

  constructor(
    private readonly context: ComponentContext,
    private readonly size: number,
    mostTriggers: number,
    private readonly fire: (agent: number) => void,
  ) {
    this.stride = 1 + mostTriggers * CELL_FIELDS;
    this.records = new Float64Array(size * this.stride).fill(NO_TIMER);
    this.timers = context.timers;
    this.heap = new AgentHeap(new Int32Array(size));
    this.heapToken = this.addChore(() => fire(this.heap.first));
    this.wave = this.timers.prompts(this.addChore(() => fire(this.advanceWave())));
  }

  /** Returns the token that a timer needs to run `chore`. */
  addChore(chore: () => void): number {
    return -this.chores.push(chore);
  }

  runChore(token: number): void {
    this.chores[~token]();
  }

  /** Returns the number of a new line. */
  addLine(): number {
    this.links ??= new Float64Array(this.size * LINK_FIELDS);
    const line: AgentLine = new AgentLine(
      this.links,
      this.timers,
      this.addChore(() => this.fire(line.first)),
    );
    return this.lines.push(line) - 1;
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
    const { records } = this;
    let time = NEVER;
    let earliest = 0;
    for (let slot = 0; slot < triggers.length; slot++) {
      const due = records[this.cellOf(agent, slot) + DUE];
      if (due >= time) continue;
      time = due;
      earliest = slot;
    }
    if (time === NEVER) return;
    const { line } = triggers[earliest];
    if (line === NO_LINE && time > this.context.now) {
      records[agent * this.stride] = IN_HEAP;
      if (this.heap.add(agent, time)) this.followHeap();
    } else records[agent * this.stride] = this.waitInOrder(agent, time, line);
  }

  /** Follows a change to the due time of a rate. A timeout that is still the earliest keeps its place. */
  rearm(agent: number, triggers: readonly TimedTrigger[], changedSlot: number): void {
    const timer = this.records[agent * this.stride];
    if (timer !== NO_TIMER && timer !== IN_HEAP) {
      const changed = this.records[this.cellOf(agent, changedSlot) + DUE];
      if (triggers.some((_, slot) => this.records[this.cellOf(agent, slot) + DUE] < changed)) return;
    }
    this.disarm(agent);
    this.arm(agent, triggers);
  }

  disarm(agent: number): void {
    const timer = this.records[agent * this.stride];
    if (timer === NO_TIMER) return;
    this.records[agent * this.stride] = NO_TIMER;
    if (timer === IN_HEAP) {
      if (this.heap.remove(agent)) this.followHeap();
    } else if (timer === IN_WAVE) this.wave.withdraw();
    else if (timer <= IN_FIRST_LINE) this.lines[IN_FIRST_LINE - timer].leave(agent);
    else this.timers.cancel(timer);
  }

  private followHeap(): void {
    const { timers, heap } = this;
    timers.cancel(this.heapTimer);
    if (heap.size > 0) this.heapTimer = timers.at(heap.lowestKey, this.heapToken);
  }

  /** For a time that may tie with others. Returns the agent's timer, or what stands in for it. */
  private waitInOrder(agent: number, time: number, line: number): Timer {
    if (time > this.context.now) {
      if (this.lines[line].join(agent, time)) return IN_FIRST_LINE - line;
    } else if (this.isWaveOpen === true) {
      this.wave.add();
      return IN_WAVE;
    }
    return this.timers.at(time, agent);
  }

  /** Takes the next agent out of the wave. */
  private advanceWave(): number {
    const { records, stride } = this;
    while (records[this.waveFront * stride] !== IN_WAVE) this.waveFront++;
    records[this.waveFront * stride] = NO_TIMER;
    return this.waveFront;
  }
}
