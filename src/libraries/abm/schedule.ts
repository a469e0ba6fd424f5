import type { ComponentContext } from "../../kernel/context.ts";
import { Errand } from "../../kernel/present.ts";
import type { Timers } from "../../kernel/timers.ts";
import { NO_TIMER, type Timer } from "../../kernel/timers.ts";
import { AgentHeap } from "./agent-heap.ts";
import type { TimedTrigger } from "./chart.ts";

/** The due time of a trigger that is not running. */
export const NEVER = Number.POSITIVE_INFINITY;

/** The fields of a trigger's cell: when it is due, and a number that the trigger keeps for itself. */
export const DUE = 0;
export const NOTE = 1;
const CELL_FIELDS = 2;

/** In place of a timer of its own, an agent may be waiting in the heap or in the wave. */
const IN_HEAP = -2;
const IN_WAVE = -3;

/**
 * What a population has on the calendar. An agent waits only for the earliest of its state's triggers, and each firing
 * is a dispatch of its own, whose token is the agent. Negative tokens are chores of the whole population.
 *
 * Two kinds of wait share a timer, which saves memory and leaves the order of dispatch as it was. Times drawn from a
 * continuous distribution tie with nothing, so they wait in a heap. The wave is the agents that, at the start, set a
 * timeout for one and the same time, with nothing between them.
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
  private heapTimer: Timer = NO_TIMER;
  private readonly waveToken: number;
  private readonly waveAction: { run(): void };
  private waveTime = Number.NaN;
  private waveSize = 0;
  /** No agent below this is in the wave. */
  private waveFront = 0;
  private waveTimer: Timer = NO_TIMER;
  private waveEntry: Errand | undefined = undefined;

  constructor(
    private readonly context: ComponentContext,
    size: number,
    mostTriggers: number,
    fire: (agent: number) => void,
  ) {
    this.stride = 1 + mostTriggers * CELL_FIELDS;
    this.records = new Float64Array(size * this.stride).fill(NO_TIMER);
    this.timers = context.timers;
    this.heap = new AgentHeap(new Int32Array(size));
    this.heapToken = this.addChore(() => fire(this.heap.first));
    this.waveToken = this.addChore(() => fire(this.advanceWave()));
    this.waveAction = this.actionOf(this.waveToken);
  }

  /** Returns the token that a timer needs to run `chore`. */
  addChore(chore: () => void): number {
    return -this.chores.push(chore);
  }

  runChore(token: number): void {
    this.chores[~token]();
  }

  /** Returns a function that puts `chore` on the calendar at the present time, more cheaply than a timer would. */
  addPrompt(chore: () => void): () => void {
    const action = this.actionOf(this.addChore(chore));
    const { present } = this.context.kernel.calendar;
    return () => present.push(new Errand(action));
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
    if (triggers[earliest].isContinuous && time > this.context.now) {
      records[agent * this.stride] = IN_HEAP;
      if (this.heap.add(agent, time)) this.followHeap();
    } else records[agent * this.stride] = this.joinWave(time) ? IN_WAVE : this.timers.at(time, agent);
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
    } else if (timer === IN_WAVE) this.leaveWave();
    else this.timers.cancel(timer);
  }

  private followHeap(): void {
    const { timers, heap } = this;
    timers.cancel(this.heapTimer);
    if (heap.size > 0) this.heapTimer = timers.at(heap.lowestKey, this.heapToken);
  }

  private joinWave(time: number): boolean {
    if (!this.isWaveOpen) return false;
    if (this.waveSize === 0) {
      this.waveTime = time;
      this.waveTimer = this.timers.at(time, this.waveToken);
    } else if (time !== this.waveTime) return false;
    this.waveSize++;
    return true;
  }

  private leaveWave(): void {
    if (--this.waveSize > 0) return;
    this.timers.cancel(this.waveTimer);
    if (this.waveEntry) this.context.kernel.calendar.present.cancel(this.waveEntry);
  }

  /** Returns the wave's next agent. The rest go ahead of everything else at this time, as their timers would. */
  private advanceWave(): number {
    while (this.records[this.waveFront * this.stride] !== IN_WAVE) this.waveFront++;
    this.waveEntry ??= new Errand(this.waveAction);
    this.context.kernel.calendar.present.unshift(this.waveEntry);
    return this.waveFront;
  }

  private actionOf(token: number): { run(): void } {
    const party = this.context.kernel.parties[this.context.index];
    return { run: () => party.timerFired(token) };
  }
}
