import fc from "fast-check";
import { expect, test } from "vitest";
import { Piecewise } from "../../../../src/libraries/ops/data/piecewise.ts";
import { arrivalsAt, documentOf, errorsOf, final, runOf, series, summary } from "../../../support/models.ts";

const piecewise = (points, shape, period?) =>
  new Piecewise(
    Float64Array.from(points, ([x]) => x),
    Float64Array.from(points, ([, y]) => y),
    shape,
    period,
  );
const tableOf = (params, experiment, model?) => documentOf({ t: ["ops.table", params] }, [], experiment, model);
const hill = [
  [0, 0],
  [2, 10],
  [4, 6],
];

test.each([
  [{ interpolation: "linear" }, undefined, [0, 0, 5, 10, 8, 6, 6]],
  [{ interpolation: "linear", extrapolate: true }, undefined, [-5, 0, 5, 10, 8, 6, 4]],
  [{ interpolation: "step" }, undefined, [0, 0, 0, 10, 10, 6, 6]],
  [{ interpolation: "step" }, 5, [6, 0, 0, 10, 10, 6, 0]],
  [{ interpolation: "linear" }, 6, [3, 0, 5, 10, 8, 6, 3]],
])("looks up %o with the period %s", (shape, period, expected) => {
  expect([-1, 0, 1, 2, 3, 4, 5].map((x) => piecewise(hill, shape, period).at(x))).toEqual(expected);
});

test("two points at one x are a jump", () => {
  const table = piecewise(
    [
      [0, 0],
      [1, 1],
      [1, 5],
      [2, 7],
    ],
    { interpolation: "linear" },
  );
  expect([0.5, 1, 1.5].map((x) => table.at(x))).toEqual([0.5, 5, 6]);
});

test("a repeating table changes at exactly the decimal times of its points", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 30 }), fc.nat(1e6), (on, off, cycle) => {
      const table = piecewise(
        [
          [0, 1],
          [on / 10, 2],
        ],
        { interpolation: "step" },
        (on + off) / 10,
      );
      const [start, change] = [(cycle * (on + off)) / 10, (cycle * (on + off) + on) / 10];
      expect([table.at(start), table.nextPointAfter(start), table.at(change)]).toEqual([1, change, 2]);
    }),
    { seed: 1 },
  );
});

test("steps in time are published at their exact moments", () => {
  const params = {
    points: [
      [0, 1],
      [0.25, 3],
    ],
    interpolation: "step",
    period: 0.7,
  };
  const { results } = runOf(tableOf(params, { duration: 2.1, outputs: [series("t.value")] })).run();
  expect(results["t.value"].timeseries).toEqual({
    times: [0, 0.25, 0.7, 0.95, 1.4, 1.65, 2.1],
    values: [1, 3, 1, 3, 1, 3, 1],
  });
});

test("an interval sample holds the value at its time", () => {
  const outputs = [series("t.value", 2)];
  const stepped = tableOf(
    {
      points: [
        [0, 1],
        [1, 2],
        [2, 3],
      ],
      interpolation: "step",
    },
    { duration: 2, outputs },
  );
  expect(runOf(stepped).run().results["t.value"].timeseries.values).toEqual([1, 3]);
  const sloped = tableOf({ points: hill }, { duration: 1, outputs: [series("t.value", 0.5)] });
  expect(runOf(sloped).run().results["t.value"].timeseries.values).toEqual([0, 2.5, 5]);
});

test("a step wakes a server's queue between boundaries, and needs none", () => {
  const document = documentOf(
    {
      staff: [
        "ops.table",
        {
          points: [
            [0, 1],
            [2.5, 2],
          ],
          interpolation: "step",
        },
      ],
      calls: ["des.source", { interarrival: 1, limit: 2 }],
      line: ["des.queue"],
      desk: ["des.server", { serviceTime: 10, capacity: { expr: "staff.value" } }],
      done: ["des.sink"],
    },
    ["calls > line > desk > done"],
  );
  const report = runOf(document, { trace: true }).run();
  expect(arrivalsAt(report, "desk").map(([time]) => time)).toEqual([1, 2.5]);
  expect(report.reason).toBe("quiescent");
});

test("follows its parameters, when they change too", () => {
  const run = runOf(
    tableOf(
      {
        points: [
          [0, 0],
          [{ param: "opens" }, { expr: "2 * staff" }],
          [10, 0],
        ],
        interpolation: "step",
      },
      { outputs: [summary("t.value")] },
      {
        parameters: [
          { name: "opens", default: 2 },
          { name: "staff", default: 5 },
        ],
      },
    ),
  );
  run.runThrough(1);
  run.setParameter("opens", 6);
  expect(run.run().results["t.value"].summary.stats.mean).toBe(4);
});

test("looks up other state as it changes", () => {
  const document = documentOf(
    {
      t: ["ops.table", { input: { expr: "done.count" }, points: hill }],
      calls: ["des.source", { interarrival: 1, limit: 3 }],
      done: ["des.sink"],
    },
    ["calls > done"],
    { outputs: [series("t.value")] },
  );
  expect(runOf(document).run().results["t.value"].timeseries).toEqual({ times: [0, 1, 2, 3], values: [0, 5, 10, 8] });
});

test.each([
  [
    {
      points: [
        [0, 1],
        [5, 2],
        [3, 3],
      ],
    },
    "points/2/0",
    "not sorted: 3 comes after 5",
  ],
  [{ points: hill, period: 3 }, "period", "further than the period of 3"],
  [{ points: hill, period: 0 }, "period", "above 0"],
  [{ points: hill, interpolation: "step", extrapolate: true }, "extrapolate", "only a linear table"],
])("refuses %j", (params, place, message) => {
  expect(errorsOf(tableOf(params, {}))).toMatchObject([
    { pointer: `/model/components/0/params/${place}`, message: expect.stringContaining(message) },
  ]);
});

test("a parameter that puts the points out of order fails the run, naming the table", () => {
  const parameters = [{ name: "x", default: 9 }];
  const document = tableOf(
    {
      points: [
        [{ param: "x" }, 1],
        [5, 2],
      ],
    },
    { outputs: [final("t.value")] },
    { parameters },
  );
  expect(runOf(document).run().diagnostics[0].message).toMatch(/"t".*not sorted: 5 comes after 9/);
});
