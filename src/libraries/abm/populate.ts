import type { ComponentContext } from "../../kernel/context.ts";
import { actionsOf, departs } from "./actions.ts";
import { Agents } from "./agents.ts";
import { Reactions, State, type Transition } from "./chart.ts";
import { Messages } from "./messages.ts";
import type { AttributePlan, ChartPlan, PopulationPlan, TransitionPlan } from "./prepare/plan.ts";
import { Headcount, wholeAgents } from "./size.ts";
import { Hazard } from "./triggers/hazard.ts";
import { SharedHazard } from "./triggers/shared-hazard.ts";
import { SeparateTimeout, Timeout } from "./triggers/timeout.ts";

/** Makes the agents of one run, links them, and sets them going. */
export function populate(context: ComponentContext, plan: PopulationPlan): Agents {
  const { chart } = plan;
  const states = chart.states.map(({ id }, index) => new State(index, id, context.state(`inState.${id}`)));
  const agents = new Agents(context, sizeOf(context, plan), states, plan.attributes, mostTimedTriggers(chart));
  const messages = new Messages(agents, plan.network, states.length);
  const conditions = bindChart(chart, states, agents, messages);

  initialiseAttributes(agents, plan.attributes);
  messages.connect();
  agents.departures.start();
  for (const { index, count } of states) count.publish(index === chart.initial ? agents.size : 0);
  const { onEnter } = chart.states[chart.initial];
  // A message would come between one agent's timeout and the next.
  agents.schedule.isWaveOpen = onEnter.every(({ type }) => type !== "send");
  agents.begin(states[chart.initial], departs(onEnter));
  agents.schedule.isWaveOpen = false;
  if (conditions.listeners) pollEveryTimeUnit(agents, conditions);
  return agents;
}

function sizeOf(context: ComponentContext, plan: PopulationPlan): number {
  const { kernel } = context;
  const size = context.value(plan.size).sample();
  const refusal = kernel.shared(Headcount).admit(size, plan.network, kernel.settings.limits);
  if (refusal) throw new Error(`${refusal.message}; ${refusal.fix}`);
  return wholeAgents(size);
}

/** The timeouts and rates of each state. */
function timedTransitions({ states, transitions }: ChartPlan): TransitionPlan[][] {
  const byState = states.map((): TransitionPlan[] => []);
  for (const transition of transitions) {
    if (transition.trigger.type === "timeout" || transition.trigger.type === "rate")
      byState[transition.from].push(transition);
  }
  return byState;
}

function mostTimedTriggers(chart: ChartPlan): number {
  return timedTransitions(chart).reduce((most, { length }) => Math.max(most, length), 0);
}

/** Whether a trigger that is an agent's earliest can hand that place to another: when it is refused, or its rate falls. */
function canGiveWay({ guard, trigger }: TransitionPlan): boolean {
  const isOwnChangingRate = trigger.type === "rate" && trigger.isChanging && trigger.factors?.columns.length !== 0;
  return guard !== undefined || isOwnChangingRate;
}

/** Gives each state its actions and each transition its trigger. Returns the transitions that are polled. */
function bindChart(chart: ChartPlan, states: readonly State[], agents: Agents, messages: Messages): Reactions {
  const conditions = new Reactions(states.length);
  const timeoutKinds = timedTransitions(chart).map((timed) =>
    timed.length > 1 && timed.some(canGiveWay) ? SeparateTimeout : Timeout,
  );
  chart.states.forEach(({ onEnter, onExit }, index) => {
    states[index].onEnter = actionsOf(onEnter, agents, messages);
    states[index].onExit = actionsOf(onExit, agents, messages);
  });
  for (const { from, to, trigger, guard, actions } of chart.transitions) {
    const transition: Transition = {
      from: states[from],
      to: states[to],
      condition: trigger.type === "condition" ? agents.value(trigger.condition) : undefined,
      guard: guard && agents.value(guard),
      actions: actionsOf(actions, agents, messages),
      departs: [chart.states[from].onExit, actions, chart.states[to].onEnter].some(departs),
    };
    const { timed, arrivals } = transition.from;
    switch (trigger.type) {
      case "timeout":
        timed.push(new timeoutKinds[from](agents, transition, timed.length, agents.value(trigger.delay)));
        break;
      case "rate":
        timed.push(
          trigger.factors
            ? new SharedHazard(agents, transition, timed.length, trigger, trigger.factors)
            : new Hazard(agents, transition, timed.length, trigger),
        );
        break;
      case "condition":
        conditions.trackListeners(agents.size);
        conditions.add(transition);
        break;
      case "message":
        messages.reactionsTo(trigger.topic).add(transition);
        break;
      case "arrive":
        arrivals.push(transition);
    }
  }
  return conditions;
}

function initialiseAttributes(agents: Agents, plans: readonly AttributePlan[]): void {
  const { attributes, size } = agents;
  const values = plans.map(({ init }) => agents.value(init));
  for (let agent = 0; agent < size; agent++) {
    for (let column = 0; column < values.length; column++)
      attributes.set(agent, column, values[column].sampleScalar(agent));
  }
}

function pollEveryTimeUnit(agents: Agents, conditions: Reactions): void {
  const { kernel, timers } = agents.context;
  const token = agents.schedule.addChore(() => {
    kernel.spend(agents.offerToAll(conditions));
    timers.after(1, token);
  });
  timers.after(1, token);
}
