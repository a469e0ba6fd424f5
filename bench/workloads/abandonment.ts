import { finalValue, mismatch, type Workload } from "../workload.ts";

/** All the entities join one queue at once, and give up in random order. */
export default {
  unit: "entity",
  size: 1e5,
  quickSize: 1e4,
  target: 1.5,
  document: (entities) => ({
    osdl: "0.1",
    model: {
      name: "abandonment",
      components: [
        { id: "crowd", type: "ops.source", params: { interarrival: 1 / entities, limit: entities } },
        {
          id: "desk",
          type: "ops.station",
          params: { serviceTime: 10, patience: { dist: "uniform", min: 1, max: 2 } },
        },
        { id: "done", type: "ops.sink" },
      ],
      connections: [
        { from: "crowd.out", to: "desk.in" },
        { from: "desk.out", to: "done.in" },
        { from: "desk.abandoned", to: "done.in" },
      ],
    },
    experiments: [
      {
        name: "main",
        duration: 20,
        outputs: ["done.count", "desk.abandoned"].map((path) => ({ path, records: [{ type: "final" }] })),
      },
    ],
  }),
  answer: (results) => ({ work: finalValue(results, "done.count"), check: finalValue(results, "desk.abandoned") }),
  verify: ({ check }, entities) => mismatch("the number who abandon", check, entities - 1, 0),
} satisfies Workload;
