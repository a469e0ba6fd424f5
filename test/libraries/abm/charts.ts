export const timeout = (delay) => ({ type: "timeout", delay });
export const rate = (rate) => ({ type: "rate", rate: typeof rate === "string" ? { expr: rate } : rate });
export const condition = (expr) => ({ type: "condition", expr });
export const message = (topic) => ({ type: "message", topic });
export const arrive = { type: "arrive", port: "in" };

export const set = (target, value) => ({ type: "set", target, value });
export const send = (topic, to) => ({ type: "send", topic, to });
export const log = (message) => ({ type: "log", message });
export const depart = { type: "depart", port: "out" };

/**
 * A population from transitions such as `["a > b", trigger, { guard }]`. It has the states that they name, and begins in
 * the first. `attributes` maps names to initial values, and `states` maps ids to their actions.
 */
export function population(size, transitions, { attributes = {}, states = {}, network } = {}) {
  const ids = [...new Set([...transitions.flatMap(([ends]) => ends.split(" > ")), ...Object.keys(states)])];
  const behavior = {
    initial: ids[0],
    states: ids.map((id) => ({ id, ...(Object.hasOwn(states, id) && states[id]) })),
    transitions: transitions.map(([ends, trigger, rest]) => {
      const [from, to] = ends.split(" > ");
      return { from, to, trigger, ...rest };
    }),
  };
  const agent = { attributes: Object.entries(attributes).map(([name, init]) => ({ name, init })), behavior };
  return ["abm.population", { size, agent, ...(network && { network }) }];
}

/** A counter `next`, and the states and attributes by which each agent takes its index from it as `me`. */
export function numbered(size, transitions, { attributes, states, network } = {}) {
  const first = transitions[0][0].split(" > ")[0];
  const counting = [set("me", { expr: "next.value" }), set("next.value", { expr: "me + 1" })];
  return {
    next: ["ops.variable"],
    people: population(size, transitions, {
      attributes: { me: 0, ...attributes },
      states: { ...states, [first]: { onEnter: counting } },
      network,
    }),
  };
}

export function eventsOf(report, type) {
  return report.trace.filter((event) => event.type === type);
}

/** `"<time> <index of the agent> <new state>"` for each transition. */
export function moves(report) {
  return eventsOf(report, "agent.transitioned").map(
    ({ time, payload }) => `${time} ${payload.agentId.match(/\[(\d+)\]/)[1]} ${payload.to}`,
  );
}
