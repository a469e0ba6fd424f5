import { expect, test } from "vitest";
import { documentOf, errorsOf, final, runOf, series, summary } from "../../../support/models.ts";

test("a formula follows its inputs, through other formulas too", () => {
  const document = documentOf(
    {
      total: ["ops.formula", { value: { expr: "cost.value + 1" } }],
      cost: ["ops.formula", { value: { expr: "price.value * away.inTransit" } }],
      price: ["ops.variable", { initial: 3 }],
      jobs: ["des.source", { interarrival: 2, limit: 2 }],
      away: ["des.delay", { duration: 4 }],
      done: ["des.sink"],
    },
    ["jobs > away > done"],
    { outputs: [series("total.value"), summary("cost.value")] },
  );
  const { results } = runOf(document).run();
  expect(results["total.value"].timeseries).toEqual({ times: [0, 2, 4, 6, 8], values: [1, 4, 7, 4, 1] });
  expect(results["cost.value"].summary.stats.mean).toBe(3);
});

test("a formula of time is final at the end of the run, not at the last boundary", () => {
  const components = { wages: ["ops.formula", { value: { expr: "20 * time()" } }] };
  const { results } = runOf(documentOf(components, [], { duration: 7.5, outputs: [final("wages.value")] })).run();
  expect(results["wages.value"].final.value).toBe(150);
});

test("a variable takes input from outside, and keeps the type of its initial value", () => {
  const components = {
    level: ["ops.variable", {}],
    mode: ["ops.variable", { initial: "day" }],
    twice: ["ops.formula", { value: { expr: "2 * level.value" } }],
  };
  const run = runOf(documentOf(components, [], { outputs: [series("twice.value"), final("mode.value")] }));
  run.input("level.set", 4, 3);
  run.input("mode.set", "night", 5);
  const { results } = run.run();
  expect(results["twice.value"].timeseries).toEqual({ times: [0, 3], values: [0, 8] });
  expect(results["mode.value"].final.value).toBe("night");
});

const functionOf = (name, input) =>
  runOf(documentOf({ f: ["ops.function", { function: name, input }] }, [], { outputs: [final("f.value")] })).run();

test.each(["asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"])("computes %s", (name) => {
  const x = name === "acosh" ? 1.6 : 0.6;
  expect(functionOf(name, x).results["f.value"].final.value).toBeCloseTo(Math[name](x), 14);
});

test("a function outside its domain fails the run", () => {
  expect(functionOf("asin", { expr: "time() / 2" }).diagnostics[0].message).toMatch(
    /time 3: asin is undefined here in "asin\(time\(\) \/ 2\)"/,
  );
});

test("a variable starts from parameters and earlier variables only", () => {
  const first = ["ops.variable", { initial: 2 }];
  const second = ["ops.variable", { initial: { expr: "first.value + 1" } }];
  const level = ["sd.stock", { initial: { expr: "second.value" } }];
  const { results } = runOf(documentOf({ level, first, second }, [], { outputs: [final("level.value")] })).run();
  expect(results["level.value"].final.value).toBe(3);
  expect(errorsOf(documentOf({ second, first }))).toMatchObject([{ code: "variable-initial" }]);
});

test("a formula sees at once what a step in capacity changes", () => {
  const components = {
    load: ["ops.formula", { value: { expr: "100 * desk.utilization" } }],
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
    calls: ["des.source", { interarrival: 1, limit: 1 }],
    desk: ["des.server", { serviceTime: 10, capacity: { expr: "staff.value" } }],
    done: ["des.sink"],
  };
  const { results } = runOf(documentOf(components, ["calls > desk > done"], { outputs: [series("load.value")] })).run();
  expect(results["load.value"].timeseries).toEqual({ times: [0, 1, 2.5, 11], values: [0, 100, 50, 0] });
});

test("among stocks, a formula is published at each step and at each event, and agrees with the step's draw", () => {
  const components = {
    noise: ["sd.auxiliary", { value: { dist: "uniform", min: 0, max: 1 } }],
    echo: ["ops.formula", { value: { expr: "noise.value" } }],
    clock: ["sd.stock", { initial: 0 }],
    tick: ["sd.flow", { rate: 1 }],
    both: ["ops.formula", { value: { expr: "clock.value + 10 * done.count" } }],
    calls: ["des.source", { interarrival: 1.5, limit: 1 }],
    done: ["des.sink"],
  };
  const outputs = [series("noise.value"), series("echo.value"), series("both.value")];
  const { results } = runOf(documentOf(components, ["tick > clock", "calls > done"], { duration: 2, outputs })).run();
  expect(results["both.value"].timeseries).toEqual({ times: [0, 1, 1.5, 2], values: [0, 1, 11, 12] });
  expect(results["echo.value"]).toEqual(results["noise.value"]);
});

test.each([
  [
    "a table of time",
    [
      "ops.table",
      {
        points: [
          [0, 0],
          [2, 4],
        ],
      },
    ],
    "2 * time()",
  ],
  [
    "a table of a stock",
    [
      "ops.table",
      {
        input: { expr: "x.value" },
        points: [
          [0, 0],
          [1, -1],
        ],
      },
    ],
    "-x.value",
  ],
  ["a formula", ["ops.formula", { value: { expr: "time() * x.value" } }], "time() * x.value"],
  ["a function", ["ops.function", { function: "asin", input: { expr: "sin(time() / 2)" } }], "time() / 2"],
])("%s is evaluated at each stage of RK4", (_, component, same) => {
  const levelWith = (expr) => {
    const components = { f: component, x: ["sd.stock", { initial: 1 }], gain: ["sd.flow", { rate: { expr } }] };
    const model = { time: { integration: { method: "rk4", dt: 0.25 } } };
    const document = documentOf(components, ["gain > x"], { duration: 2, outputs: [final("x.value")] }, model);
    return runOf(document).run().results["x.value"].final.value;
  };
  expect(levelWith("f.value")).toBeCloseTo(levelWith(same), 12);
});
