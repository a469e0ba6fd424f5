import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { documentOf, exponential, final, runOf } from "../support/models.ts";

const time = fc.constantFrom(
  0,
  1,
  2.5,
  exponential(1),
  { dist: "normal", mean: 1, std: 1 },
  { dist: "uniform", min: 0.1, max: { expr: "1 + source.count % 3" } },
);
const stage = fc.oneof(
  fc
    .record(
      { discipline: fc.constantFrom("fifo", "lifo"), capacity: fc.integer({ min: 1, max: 4 }) },
      { requiredKeys: [] },
    )
    .map((params) => ["des.queue", { ...params }]),
  fc.constant(["des.queue", { discipline: "priority", priority: "source.count % 3" }]),
  fc
    .tuple(time, fc.constantFrom(1, 3, { expr: "1 + sink.count % 3" }, { expr: "2 + sin(time())" }))
    .map(([serviceTime, capacity]) => ["des.server", { serviceTime, capacity }]),
  time.map((duration) => ["des.delay", { duration }]),
  fc.constantFrom("random", "roundRobin", "shortestQueue").map((policy) => ["des.router", { policy }]),
);

/** Where each type keeps the entities that it answers for. */
const INSIDE = {
  "des.source": ["held"],
  "des.queue": ["length"],
  "des.server": ["busy", "held"],
  "des.delay": ["inTransit"],
  "des.router": ["held"],
  "des.sink": ["count"],
};

/** A line of stages. Each router may also send an entity ahead, or back through a delay. */
const network = fc
  .tuple(fc.array(fc.tuple(stage, fc.nat(9)), { minLength: 1, maxLength: 7 }), fc.nat(1000), fc.nat(5))
  .map(([stages, seed, warmup]) => {
    const ids = [...stages.map((_, index) => `c${index}`), "sink"];
    const components = { source: ["des.source", { interarrival: exponential(1.5) }], sink: ["des.sink"] };
    const chains = [["source", ...ids].join(" > ")];
    for (const [index, [component, target]] of stages.entries()) {
      components[ids[index]] = component;
      if (component[0] !== "des.router") continue;
      components[`detour${index}`] = ["des.delay", { duration: 1 }];
      chains.push(`${ids[index]} > detour${index} > ${ids[target % ids.length]}`);
    }
    const records = [
      { type: "summary", statistics: ["mean", "p90"] },
      { type: "timeseries", interval: 0.7 },
      { type: "final" },
    ];
    const inside = Object.entries(components).flatMap(([id, [type]]) =>
      INSIDE[type].map((state) => ({ path: `${id}.${state}`, records })),
    );
    return documentOf(components, chains, { duration: 30, seed, warmup, outputs: [final("source.count"), ...inside] });
  });

const check = (property) => fc.assert(fc.property(network, property), { seed: 3, numRuns: 150 });

describe("any network of des components", () => {
  it("neither loses nor duplicates an entity, and time never goes back", () => {
    check((document) => {
      const { results, trace } = runOf(document, { trace: true }).run();
      const [created, ...inside] = Object.values(results).map((output) => output.final.value);
      expect(inside.reduce((sum, count) => sum + count)).toBe(created);
      const places = new Map();
      const faults = trace.filter(({ type, time, payload }, index) => {
        const isFaulty =
          time < (trace[index - 1]?.time ?? 0) ||
          (type === "entity.moved" && places.get(payload.entityId) !== payload.from);
        if (type === "entity.created" || type === "entity.moved")
          places.set(payload.entityId, payload.to ?? payload.at);
        return isFaulty;
      });
      expect(faults).toEqual([]);
      expect(places.size).toBe(created);
    });
  });

  it("gives one report whether it is run, stepped, run in pieces or traced", () => {
    check((document) => {
      const whole = runOf(document).run();
      expect(whole.status).toBe("completed");
      const [stepped, inPieces] = [runOf(document), runOf(document)];
      for (let through = 0; !stepped.report || !inPieces.report; through += 0.013) {
        stepped.step();
        inPieces.runThrough(through);
      }
      const { trace, ...traced } = runOf(document, { trace: true }).run();
      for (const report of [stepped.report, inPieces.report, traced])
        expect(JSON.stringify(report)).toBe(JSON.stringify(whole));
    });
  });
});
