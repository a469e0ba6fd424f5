import { agents, states } from "../models/agents.ts";
import { finalValue, mismatch, type Workload } from "../workload.ts";

const POLLS = 50;

/** Each agent is polled until the time passes a threshold of its own, which for half of them it never does. */
export default {
  unit: "agent",
  size: 1e5,
  quickSize: 1e4,
  target: 1.5,
  document: (size) =>
    agents(
      {
        size,
        agent: {
          attributes: [{ name: "threshold", init: { dist: "uniform", min: 0, max: 2 * POLLS } }],
          behavior: {
            initial: "waiting",
            states: states("waiting", "done"),
            transitions: [{ from: "waiting", to: "done", trigger: { type: "condition", expr: "time() >= threshold" } }],
          },
        },
      },
      POLLS,
      "done",
    ),
  answer: (results, size) => ({ work: size, check: finalValue(results, "result") / size }),
  verify: ({ check }, size) => mismatch("the share done", check, 0.5, 2 / Math.sqrt(size)),
} satisfies Workload;
