import { describe, expect, it } from "vitest";
import { documentOf, final, libraryOf, runOf, series, summary } from "../support/models.ts";

const state = ["level", "each"].map((id) => ({ id, type: "number", description: "" }));
const library = libraryOf({
  script: [
    { state, metadata: { osdl: { perEntityState: ["each"] } } },
    (context, { values }) => ({
      start() {
        for (const [index, [time]] of values.entries()) context.timers.at(time, index);
      },
      timerFired(index) {
        for (const { id } of state) context.state(id).publish(values[index][1]);
      },
    }),
  ],
});

/** Publishes each `[time, value]`. One at time 1000 keeps the run from going quiet. */
function record(values, experiment) {
  return runOf(documentOf({ x: ["test.script", { values: [...values, [1000, 0]] }] }, [], experiment), {
    libraries: [library],
  }).run();
}

const statsOf = (report) => report.results["x.level"].summary.stats;

describe("a summary", () => {
  it("weighs each value by how long it lasted", () => {
    const report = record(
      [
        [0, 2],
        [1, 6],
        [4, 6],
        [4, 0],
      ],
      { duration: 10, outputs: [summary("x.level", "mean", "std", "min", "max", "sum")] },
    );
    expect(statsOf(report)).toEqual({
      mean: 2,
      std: expect.closeTo(Math.sqrt(7.2), 12),
      min: 0,
      max: 6,
      sum: 8,
      last: 0,
      count: 3,
    });
  });

  it("takes percentiles over time", () => {
    const values = [[0, 0], ...Array.from({ length: 9 }, (_, index) => [91 + index, index + 1])];
    const report = record(values, { outputs: [summary("x.level", "median", "p90", "p95", "p99")] });
    expect(statsOf(report)).toMatchObject({ median: 0, p90: 0, p95: 4, p99: 8 });
  });

  it("starts from the value at the end of the warm-up", () => {
    expect(
      statsOf(
        record(
          [
            [0, 100],
            [1, 4],
            [6, 8],
          ],
          { duration: 10, warmup: 2, outputs: [summary("x.level")] },
        ),
      ),
    ).toEqual({ mean: 6, last: 8, count: 2 });
  });

  it("starts at the first value when that comes late", () => {
    expect(statsOf(record([[90, 5]], { outputs: [summary("x.level")] })).mean).toBe(5);
  });

  it("is the last value when no time has passed, and only a count when there is none", () => {
    const outputs = [summary("x.level", "mean", "std", "p5")];
    expect(statsOf(record([[100, 5]], { outputs }))).toEqual({ mean: 5, std: 0, p5: 5, last: 5, count: 1 });
    expect(statsOf(record([], { outputs }))).toEqual({ count: 0 });
  });
});

describe("a tally", () => {
  it("counts every publication after the warm-up, repeats and zeros too", () => {
    const report = record(
      [
        [1, 50],
        [3, 0],
        [4, 0],
        [5, 3],
        [50, 9],
      ],
      { warmup: 2, outputs: [summary("x.each", "mean", "median"), summary("x.level")] },
    );
    expect(report.tallies).toEqual({ "x.each": { mean: 3, median: 0, count: 4 } });
  });
});

describe("a series", () => {
  it("samples on a grid that does not drift", () => {
    const report = record(
      [
        [0, 1],
        [0.15, 2],
      ],
      { duration: 0.3, outputs: [series("x.level", 0.1)] },
    );
    expect(report.results["x.level"].timeseries).toEqual({ times: [0, 0.1, 0.2, 0.3], values: [1, 1, 2, 2] });
  });

  it("keeps every change, several at one instant too", () => {
    const report = record(
      [
        [1, 1],
        [2, 2],
        [2, 3],
        [3, 3],
      ],
      { outputs: [series("x.level")] },
    );
    expect(report.results["x.level"].timeseries).toEqual({ times: [1, 2, 2], values: [1, 2, 3] });
  });

  it("is empty when the run ends in the warm-up, while the final value stands", () => {
    const report = record([[1, 7]], { warmup: 200, outputs: [series("x.level"), final("x.each")] });
    expect(report.results).toEqual({
      "x.level": { timeseries: { times: [], values: [] } },
      "x.each": { final: { value: 7 } },
    });
  });
});

describe("series with different intervals on one integration", () => {
  const intervals = [5, 0.5, 2, 0.75, 1];
  const outputs = intervals.map((interval) => ({ ...series("tank.value", interval), as: `every${interval * 100}` }));
  const filling = documentOf(
    { tap: ["sd.flow", { rate: 1 }], tank: ["sd.stock", { initial: 0 }] },
    ["tap > tank"],
    { duration: 32, warmup: 2, outputs },
    { time: { integration: { dt: 0.5 } } },
  );

  it("each take the level at the latest boundary, which may be at their own time", () => {
    const { results } = runOf(filling).run();
    for (const interval of intervals) {
      const times = Array.from({ length: 30 / interval + 1 }, (_, index) => 2 + index * interval);
      const values = times.map((time) => Math.floor(time * 2) / 2);
      expect(results[`every${interval * 100}`].timeseries).toEqual({ times, values });
    }
  });

  it("are sampled in document order where they meet", () => {
    const { trace } = runOf(filling, { trace: { types: ["metric.updated"] } }).run();
    const names = trace.filter(({ time }) => time === 32).map(({ payload }) => payload.name);
    expect(names).toEqual(outputs.map(({ as }) => as));
  });
});
