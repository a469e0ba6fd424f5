import { agents, states } from "../models/agents.ts";
import { finalValue, mismatch, type Workload } from "../workload.ts";

/** The root of z = 1 - 0.99 (exp(-z) + exp(-3 z)) / 2: the final size when half have susceptibility 1 and half 3. */
const FINAL_SIZE = Array.from({ length: 100 }).reduce<number>((z) => 1 - 0.495 * (Math.exp(-z) + Math.exp(-3 * z)), 1);

/** Every transition changes the hazard of every susceptible agent, and those hazards differ. */
export default {
  unit: "transition",
  size: 1e5,
  quickSize: 2e4,
  target: 1.5,
  document: (size) =>
    agents(
      {
        size,
        agent: {
          attributes: [
            { name: "seeded", init: { dist: "bernoulli", p: 0.01 } },
            { name: "susceptibility", init: { dist: "discrete", values: [{ value: 1 }, { value: 3 }] } },
          ],
          behavior: {
            initial: "susceptible",
            states: states("susceptible", "infected", "recovered"),
            transitions: [
              { from: "susceptible", to: "infected", trigger: { type: "timeout", delay: 0 }, guard: "seeded" },
              {
                from: "susceptible",
                to: "infected",
                trigger: { type: "rate", rate: { expr: "susceptibility * people.inState.infected / people.count" } },
              },
              { from: "infected", to: "recovered", trigger: { type: "rate", rate: 1 } },
            ],
          },
        },
      },
      1000,
      "recovered",
    ),
  answer: (results, size) => ({ work: 2 * finalValue(results, "result"), check: finalValue(results, "result") / size }),
  verify: ({ check }, size) => mismatch("the share ever infected", check, FINAL_SIZE, 4 / Math.sqrt(size)),
} satisfies Workload;
