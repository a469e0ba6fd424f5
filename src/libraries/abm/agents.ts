import { AttributeTable } from "../../kernel/attributes.ts";
import type { ComponentContext } from "../../kernel/context.ts";
import type { Value } from "../../kernel/value.ts";
import type { ValuePlan } from "../../kernel/value-plan.ts";
import { type AgentSet, NOBODY } from "./agent-set.ts";
import type { Action, Reactions, State, Transition } from "./chart.ts";
import { Departures } from "./departures.ts";
import type { AttributePlan } from "./prepare/plan.ts";
import { Schedule } from "./schedule.ts";

/** What a transition costs, in ordinary dispatches. */
const TRANSITION_WORK = 2;

/** The agents of one population, as columns, and the way they move through their chart. An agent is its index. */
export class Agents {
  readonly attributes: AttributeTable;
  readonly schedule: Schedule;
  readonly departures: Departures;
  /** The index of each agent's state; its complement while the agent is away. A byte each keeps them in the cache. */
  private readonly places: Int8Array | Int32Array;

  constructor(
    readonly context: ComponentContext,
    readonly size: number,
    private readonly states: readonly State[],
    attributes: readonly AttributePlan[],
    mostTimers: number,
  ) {
    this.places = states.length <= 128 ? new Int8Array(size) : new Int32Array(size);
    this.attributes = new AttributeTable(attributes.length, size);
    this.schedule = new Schedule(context, size, mostTimers, (agent) => this.timerFired(agent));
    this.departures = new Departures(this, attributes);
  }

  nameOf(agent: number): string {
    return `${this.context.id}[${agent}]`;
  }

  stateOf(agent: number): State {
    const place = this.places[agent];
    return this.states[place < 0 ? ~place : place];
  }

  /** A value that reads an agent's attributes. */
  value(plan: ValuePlan): Value {
    return this.context.value(plan, this.attributes);
  }

  /** Has each agent, already counted in the initial state, enter it. */
  begin(initial: State, departs: boolean): void {
    for (let agent = 0; agent < this.size; agent++) {
      perform(initial.onEnter, agent);
      this.settle(agent, initial, departs);
    }
  }

  /** Takes the first transition that is open to a resident agent. Returns the work done. */
  offer(agent: number, reactions: Reactions): number {
    const place = this.places[agent];
    const transitions = place < 0 ? undefined : reactions.byState[place];
    if (transitions === undefined) return 0;
    const transition = firstOpen(transitions, agent);
    if (transition === undefined) return 1;
    this.take(agent, transition);
    return TRANSITION_WORK;
  }

  /** Offers to every agent but one, in index order. Returns the work done. */
  offerToAll(reactions: Reactions, except = NOBODY): number {
    const listeners = reactions.listeners as AgentSet;
    let work = 0;
    for (let agent = listeners.firstFrom(0); agent !== NOBODY; agent = listeners.firstFrom(agent + 1)) {
      if (agent !== except) work += this.offer(agent, reactions);
    }
    return work;
  }

  /** Fires the triggers that are due, in document order, until a guard holds. */
  timerFired(agent: number): void {
    const { schedule } = this;
    const { timed } = this.states[this.places[agent]];
    schedule.disarm(agent);
    for (let slot = 0; slot < timed.length; slot++) {
      if (!schedule.isDue(agent, slot)) continue;
      if (this.attempt(agent, timed[slot].transition)) return;
      timed[slot].refused(agent);
    }
    schedule.arm(agent, timed);
  }

  /** The token of a `SeparateTimeout` is its agent, plus `size` times one more than its slot. */
  separateTimerFired(token: number): void {
    const agent = token % this.size;
    this.attempt(agent, this.stateOf(agent).timed[(token - agent) / this.size - 1].transition);
  }

  /** Takes a transition if its guard holds, and returns whether it did. */
  attempt(agent: number, transition: Transition): boolean {
    if (!isOpen(transition, agent)) return false;
    this.take(agent, transition);
    return true;
  }

  /** Makes an agent that was away resident again. */
  welcome(agent: number): void {
    const state = this.stateOf(agent);
    const transition = firstOpen(state.arrivals, agent);
    if (transition) this.cross(agent, transition);
    else this.reside(agent, state);
  }

  private take(agent: number, transition: Transition): void {
    const { timed, sets } = transition.from;
    for (let slot = 0; slot < timed.length; slot++) timed[slot].stop(agent);
    for (let index = 0; index < sets.length; index++) sets[index].delete(agent);
    this.schedule.disarm(agent);
    this.cross(agent, transition);
  }

  private cross(agent: number, transition: Transition): void {
    const { from, to } = transition;
    perform(from.onExit, agent);
    perform(transition.actions, agent);
    if (from !== to) {
      from.count.publish(from.count.value - 1);
      to.count.publish(to.count.value + 1);
    }
    perform(to.onEnter, agent);
    if (this.context.wants("agent.transitioned")) {
      this.context.emit("agent.transitioned", { agentId: this.nameOf(agent), from: from.id, to: to.id });
    }
    this.settle(agent, to, transition.departs);
  }

  private settle(agent: number, state: State, departs: boolean): void {
    const { timed } = state;
    for (let slot = 0; slot < timed.length; slot++) timed[slot].draw(agent);
    if (departs) {
      this.places[agent] = ~state.index;
      this.departures.depart(agent);
    } else this.reside(agent, state);
  }

  private reside(agent: number, { index, timed, sets }: State): void {
    this.places[agent] = index;
    for (let set = 0; set < sets.length; set++) sets[set].add(agent);
    for (let slot = 0; slot < timed.length; slot++) timed[slot].start(agent);
    this.schedule.arm(agent, timed);
  }
}

function perform(actions: readonly Action[], agent: number): void {
  for (let index = 0; index < actions.length; index++) actions[index](agent);
}

function firstOpen(transitions: readonly Transition[], agent: number): Transition | undefined {
  for (let index = 0; index < transitions.length; index++)
    if (isOpen(transitions[index], agent)) return transitions[index];
  return undefined;
}

function isOpen({ condition, guard }: Transition, agent: number): boolean {
  return (
    (condition === undefined || condition.sample(agent) !== 0) && (guard === undefined || guard.sample(agent) !== 0)
  );
}
