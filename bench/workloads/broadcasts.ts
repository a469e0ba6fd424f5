import { agents, states } from "../models/agents.ts";
import { finalValue, mismatch, type Workload } from "../workload.ts";

/** Every agent calls out once to all the others, and then listens until it hears the next one. */
export default {
  unit: "broadcast",
  size: 1e5,
  quickSize: 1e4,
  target: 1.5,
  document: (size) =>
    agents(
      {
        size,
        agent: {
          behavior: {
            initial: "silent",
            states: states("silent", "calling", "listening", "answered"),
            transitions: [
              {
                from: "silent",
                to: "calling",
                trigger: { type: "rate", rate: 1 },
                actions: [{ type: "send", topic: "call", to: "all" }],
              },
              { from: "calling", to: "listening", trigger: { type: "message", topic: "call" } },
              { from: "listening", to: "answered", trigger: { type: "message", topic: "call" } },
            ],
          },
        },
      },
      1000,
      "answered",
    ),
  answer: (results, size) => ({ work: size, check: finalValue(results, "result") }),
  verify: ({ check }, size) => mismatch("the number answered", check, size - 1, 0),
} satisfies Workload;
