import { describe, expect, it } from "vitest";
import { exampleText } from "../../support/examples.ts";
import { runOf } from "../../support/models.ts";
import { at, expr, play, sink, station } from "./support.ts";

describe("the guide's recipes", () => {
  it("charge a set-up when the kind changes", () => {
    const { times } = play(
      {
        last: ["ops.variable"],
        jobs: at([0, 0, 0], { kind: expr("1 + (jobs.count > 2)") }),
        machine: station(expr("1 + if(kind == last.value, 0, 10)")),
        note: ["ops.assign", { set: { "last.value": expr("kind") } }],
        end: sink,
      },
      ["jobs > machine > note > end"],
    );
    expect(times("end")).toEqual([11, 12, 23]);
  });

  it("keep a machine down while it waits for the repair crew", () => {
    const { times } = play(
      {
        machine: ["ops.resource"],
        jobs: at([0]),
        work: station(8, { resources: { machine: 1 } }),
        end: sink,
        faults: at([0]),
        life: ["ops.delay", { duration: 5 }],
        fail: ["ops.seize", { resources: { machine: 1 }, priority: 1, preempt: true }],
        crew: station(2, {
          shifts: {
            points: [
              [0, 0],
              [20, 1],
            ],
          },
        }),
        mend: ["ops.release"],
      },
      ["jobs > work > end", "faults > life > fail > crew > mend > life"],
    );
    expect(times("end")).toEqual([25]);
  });

  it("load a shuttle with whoever is there, up to its seats", () => {
    const { times, read } = play(
      {
        bus: ["ops.variable"],
        visits: at([10, 20]),
        arrive: ["ops.assign", { set: { "bus.value": 3 } }],
        other: sink,
        riders: at([1, 2, 3, 4, 15]),
        stop: ["ops.gate", { until: "bus.value > 0" }],
        board: ["ops.assign", { set: { "bus.value": expr("bus.value - 1") } }],
        load: ["ops.batch", { size: 3, maxWait: 0 }],
        end: sink,
      },
      ["visits > arrive > other", "riders > stop > board > load > end"],
    );
    expect([times("end"), read("load.size")]).toEqual([[10, 20], 2]);
  });

  it("serve agents at a station, and send them home", () => {
    const document = JSON.parse(exampleText("bus-fleet.osdl.json"));
    const workshop = document.model.components.find(({ id }) => id === "workshop");
    const { capacity, serviceTime } = workshop.params;
    Object.assign(workshop, {
      type: "ops.station",
      params: { servers: capacity, serviceTime, queueCapacity: 0, priority: expr("entity.age") },
    });
    const run = runOf(document);
    expect(run.run()).toMatchObject({ status: "completed" });
    expect(run.read("workshop.served")).toBeGreaterThan(50);
    expect(run.read("buses.count") + run.read("yard.length") + run.read("workshop.inside")).toBe(80);
  });
});
