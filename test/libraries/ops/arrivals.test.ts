import { describe, expect, it } from "vitest";
import { documentOf, expectMean, final, meanAndVariance, replicate, summary } from "../../support/models.ts";
import { at, codesOf, expr, play, sink, station } from "./support.ts";

const timesOf = (params, duration = 100) =>
  play({ jobs: ["ops.source", params], end: sink }, ["jobs > end"], { duration }).times("end");

describe("a source", () => {
  it("follows gaps, timetables, batches and limits", () => {
    expect(timesOf({ interarrival: 4, firstAt: 0, limit: 3 })).toEqual([0, 4, 8]);
    expect(timesOf({ times: [0, 0.1, 0.1], period: 0.3 }, 0.6)).toEqual([0, 0.1, 0.1, 0.3, 0.4, 0.4, 0.6]);
    expect(timesOf({ times: [1, 2, 3], batchSize: 2, limit: 3 })).toEqual([1, 1, 2]);
    expect(timesOf({ rate: 5, limit: 0 })).toEqual([]);
    expect(timesOf({ rateTable: { points: [[0, 0]], period: 7 } })).toEqual([]);
  });

  it("loses arrivals that find no room, even beyond a step, and carries on", () => {
    const { times, mean, read } = play(
      {
        jobs: ["ops.source", { interarrival: 1, limit: 8 }],
        step: ["ops.tally"],
        desk: station(3.5, { queueCapacity: 0 }),
        end: sink,
      },
      ["jobs > step > desk > end"],
      { outputs: [summary("jobs.lostShare")] },
    );
    expect(times("desk")).toEqual([1, 5]);
    expect([mean("jobs.lostShare"), read("jobs.inside"), read("step.held")]).toEqual([6 / 8, 0, 0]);
  });

  it("diverts them if `lost` is connected", () => {
    const { visits } = play(
      { jobs: at([0, 1, 9]), desk: ["des.server", { serviceTime: 5 }], end: sink, elsewhere: sink },
      ["jobs > desk > end", "jobs.lost > elsewhere"],
    );
    expect(visits("elsewhere")).toEqual(["2@1"]);
  });

  it.each([
    [{}, "missing-param"],
    [{ rate: 1, interarrival: 1 }, "param-conflict"],
    [{ rate: -1 }, "invalid-amount"],
    [{ times: [2, 1] }, "unsorted-table"],
    [{ times: [0, 9], period: 5 }, "table-period"],
    [
      {
        rateTable: {
          points: [
            [5, 1],
            [0, 1],
          ],
        },
      },
      "unsorted-table",
    ],
  ])("is refused with %j", (params, code) => {
    expect(codesOf({ jobs: ["ops.source", params], end: sink }, ["jobs > end"])).toEqual([code]);
  });
});

describe("Poisson arrivals", () => {
  it("must say what holds before the first point, as must shifts", () => {
    const codes = (table) =>
      codesOf({ jobs: ["ops.source", { rateTable: table }], desk: station(1, { shifts: table }), end: sink }, [
        "jobs > desk > end",
      ]);
    expect(codes({ points: [[8, 1]] })).toEqual(["table-start", "table-start"]);
    expect(codes({ points: [[8, 1]], period: 24 })).toEqual([]);
    expect(codes({ points: [[8, 0]] })).toEqual([]);
  });

  const rush = [
    [0, 0.01],
    [10, 10],
  ];
  const ramps = {
    points: [
      [0, 0],
      [4, 10],
      [6, 0],
    ],
    interpolation: "linear",
    period: 8,
  };

  it.each([
    ["a step from almost nothing", { rateTable: { points: rush } }, 100.1],
    ["a table read by the rate", { rate: expr("rush.value") }, 100.1],
    [
      "a scaled table with closed hours that recurs",
      {
        rate: 2,
        rateTable: {
          points: [
            [0, 0],
            [2, 3],
            [5, 0],
          ],
          period: 8,
        },
      },
      48,
    ],
    ["ramps", { rateTable: ramps }, 80],
  ])("have a count whose mean and variance are the integral of %s", (_name, params, integral) => {
    const components = {
      jobs: ["ops.source", params],
      end: sink,
      rush: ["ops.table", { points: rush, interpolation: "step" }],
    };
    const counts = replicate(
      documentOf(components, ["jobs > end"], { duration: 20, replications: 600, outputs: [final("end.count")] }),
    ).map(({ results }) => results["end.count"].final.value);
    expectMean(counts, integral, 0.03);
    expect(Math.abs(meanAndVariance(counts).variance / integral - 1)).toBeLessThan(4 * Math.sqrt(2 / counts.length));
  });

  it("thicken along a ramp", () => {
    const times = timesOf(
      {
        rateTable: {
          points: [
            [0, 0],
            [10, 400],
          ],
          interpolation: "linear",
        },
      },
      10,
    );
    expectMean(times, 20 / 3, 0.04);
  });
});
