import { nodePeer } from "../contestants.ts";
import { finalValue, mismatch, type Workload } from "../workload.ts";
import { agents, states } from "./agents.ts";

const behavior = {
  initial: "susceptible",
  states: states("susceptible", "infected", "recovered"),
  transitions: [
    { from: "susceptible", to: "infected", trigger: { type: "timeout", delay: 0 }, guard: "seeded" },
    { from: "susceptible", to: "infected", trigger: { type: "message", topic: "exposure" } },
    {
      from: "infected",
      to: "infected",
      trigger: { type: "rate", rate: 0.6 },
      actions: [{ type: "send", topic: "exposure", to: "connected" }],
    },
    { from: "infected", to: "recovered", trigger: { type: "rate", rate: 1 } },
  ],
};

/** An epidemic on a small world, run until it dies out. Building the network is part of the time. */
export function epidemic(size: number, target: number): Workload {
  return {
    unit: "transition",
    size,
    quickSize: 1e5,
    target,
    document: (people) =>
      agents(
        {
          size: people,
          network: { topology: "smallWorld", k: 10, p: 0.1 },
          agent: { attributes: [{ name: "seeded", init: { dist: "bernoulli", p: 0.001 } }], behavior },
        },
        1000,
        "recovered",
      ),
    answer: (results, people) => {
      const recovered = finalValue(results, "result");
      return { work: 2 * recovered, check: recovered / people };
    },
    // No formula gives the final size, so the yardstick's stands in for it.
    verify: ({ check }, people, yardstick) =>
      yardstick && mismatch("the share ever infected", check, yardstick.check, 0.003 + 3 / Math.sqrt(people)),
    yardstick: (people) => ["epidemic", people],
  };
}

export const flocc = nodePeer("flocc", "epidemic-flocc.mjs", 1, (people) => [people]);
