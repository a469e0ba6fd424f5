import fc from "fast-check";
import { expect, it } from "vitest";
import { loadModel, Run } from "../../../dist/index.js";
import { documentOf, series, summary } from "../../support/models.ts";
import { among, expr, sink, station } from "./support.ts";

const states = "waiting inside inService blocked served busy idle capacity utilization waitTime.odd balkedShare";

const models = fc.record({
  seed: fc.nat(),
  servers: fc.array(fc.nat(3), { minLength: 1, maxLength: 5 }),
  room: fc.nat(3),
  serviceTime: fc.constantFrom(among(0, 1, 2, 5), expr("desk.waiting % 3 + desk.inService + entity.wait % 2")),
  recorded: fc.subarray(states.split(" ")),
});

function reportOf({ seed, servers, room, serviceTime, recorded }, params) {
  const components = {
    jobs: ["ops.source", { interarrival: among(0, 1, 3), attributes: { kind: among(0, 1) } }],
    desk: station(serviceTime, { servers: { param: "servers" }, classes: { odd: "kind" }, ...params }),
    way: ["ops.branch", { weights: [3, 1] }],
    next: station(among(0, 1, 3), { queueCapacity: room }),
    end: sink,
  };
  const outputs = recorded.flatMap((state, index) => [
    summary(`desk.${state}`),
    { ...series(`desk.${state}`), as: `series${index}` },
  ]);
  const document = documentOf(
    components,
    ["jobs > desk > way > next > end", "way > desk"],
    { seed, duration: 60, warmup: 4, outputs: [summary("end.timeInSystem"), ...outputs] },
    { parameters: [{ name: "servers", default: servers[0] }] },
  );
  const run = new Run(loadModel(document).experiment(), { trace: { telemetry: false } });
  for (const [index, count] of servers.entries()) {
    if (!run.runThrough(10 * index)) run.setParameter("servers", count);
  }
  return run.run();
}

it("a station behaves the same whether or not it is plain enough for the short cut", () => {
  fc.assert(
    fc.property(models, (model) => {
      const report = reportOf(model, {});
      expect(report.status).toBe("completed");
      expect(JSON.stringify(report)).toBe(JSON.stringify(reportOf(model, { priority: 0 })));
    }),
    { seed: 1, numRuns: 150 },
  );
});
