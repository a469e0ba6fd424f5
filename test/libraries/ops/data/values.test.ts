import { expect, test } from "vitest";
import { documentOf, final, runOf, series, summary } from "../../../support/models.ts";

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
