import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DocumentError, dist, expr, ModelBuilder, Run, steps } from "../../src/index.ts";
import { libraryOf } from "../support/models.ts";

/** What a value comes to in a run, beside parameters a = 7 and b = 2. */
function evaluate(write) {
  const model = new ModelBuilder("test");
  const result = model.add("ops.variable", "result", {
    initial: write(model.parameter("a", 7), model.parameter("b", 2)),
  });
  model.experiment("main", { duration: 1 });
  const run = new Run(model.load().experiment());
  run.run();
  return run.read(result.state.value.path);
}

describe("the builder", () => {
  test("writes a plain document, with each term in the form that its place needs", () => {
    const model = new ModelBuilder("shop", { time: { unit: "hours" } });
    const pace = model.parameter("pace", 2);
    const line = model.forward("des.queue", "line");
    const door = model.add(
      "des.source",
      "door",
      { interarrival: dist.normal(pace, line.state.length) },
      { label: "Door" },
    );
    model.add("des.queue", "line", { discipline: "priority", priority: pace });
    const fork = model.add("des.router", "fork", { policy: "conditional", conditions: [expr`${pace} > 1`] });
    model.chain(door, line, fork);
    model.connect(fork.ports.out, model.add("des.sink", "exit").ports.in, { id: "last" });
    model.experiment("main", {
      duration: 5,
      stopWhen: line.state.length,
      parameters: [pace.set(3)],
      outputs: [
        line.state.length.summary().timeseries().final().as("n"),
        line.state.waitTime.summary("p95").timeseries(2),
      ],
    });
    model.experiment("sweep", { duration: 5, sweep: [pace.sweep([1, 2])] });
    model.view("main", { elements: [{ ref: door.id, x: 0, y: 0 }] });

    const interarrival = { dist: "normal", mean: { param: "pace" }, std: { expr: "line.length" } };
    expect(model.build()).toStrictEqual({
      osdl: "0.1",
      model: {
        name: "shop",
        time: { unit: "hours" },
        parameters: [{ name: "pace", default: 2 }],
        components: [
          { id: "door", type: "des.source", label: "Door", params: { interarrival } },
          { id: "line", type: "des.queue", params: { discipline: "priority", priority: "pace" } },
          { id: "fork", type: "des.router", params: { policy: "conditional", conditions: ["pace > 1"] } },
          { id: "exit", type: "des.sink" },
        ],
        connections: [
          { from: "door.out", to: "line.in" },
          { from: "line.out", to: "fork.in" },
          { from: "fork.out", to: "exit.in", id: "last" },
        ],
      },
      experiments: [
        {
          name: "main",
          duration: 5,
          stopWhen: "line.length",
          parameters: { pace: 3 },
          outputs: [
            { path: "line.length", as: "n", records: [{ type: "summary" }, { type: "timeseries" }, { type: "final" }] },
            {
              path: "line.waitTime",
              records: [
                { type: "summary", statistics: ["p95"] },
                { type: "timeseries", interval: 2 },
              ],
            },
          ],
        },
        { name: "sweep", duration: 5, sweep: [{ parameter: "pace", values: [1, 2] }] },
      ],
      views: [{ id: "main", elements: [{ ref: "door", x: 0, y: 0 }] }],
    });
  });

  test("refuses to build what the compiler cannot see is wrong", () => {
    const model = new ModelBuilder("shop");
    model.add("des.source", "door", { interarrival: model.forward("des.queue", "never").state.length });
    expect(() => model.build()).toThrow(DocumentError);
    expect(() => model.build()).toThrow(/`door.out` is not connected[\s\S]*no component `never`/);
  });

  test("tells a JavaScript user of a wrong type or port at once", () => {
    const model = new ModelBuilder("shop");
    const exit = model.add("des.sink", "exit");
    expect(() => model.add("des.qeue", "line")).toThrow("did you mean `des.queue`?");
    expect(() => model.chain(exit, exit)).toThrow("needs two ports");
  });

  test("follows a third-party schema through its own references", () => {
    const rule = { type: "object", properties: { when: { type: "string" }, next: { $ref: "#/$defs/rule" } } };
    const params = { $defs: { rule }, additionalProperties: { $ref: "#/$defs/rule" } };
    const model = new ModelBuilder("shop", { libraries: [libraryOf({ rules: [{ params }, () => ({})] })] });
    model.add("test.rules", "__proto__", { constructor: { next: { when: expr`1 < 2`, other: expr`3` } } });
    expect(model.build().model.components[0].params.constructor).toEqual({
      next: { when: "1 < 2", other: { expr: "3" } },
    });
  });
});

describe("an expression", () => {
  test("keeps a hole as one operand", () => {
    expect(evaluate((a, b) => expr`${a}-${b}`)).toBe(5);
    expect(evaluate((_, b) => expr`a-${b}-b`)).toBe(3);
    expect(evaluate((a, b) => expr`${expr`${a} + ${b}`} * ${b}`)).toBe(18);
    expect(evaluate(() => expr`${-3}^2 + ${true}`)).toBe(10);
  });

  test("carries any finite number exactly", () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    fc.assert(
      fc.property(finite, (x) => evaluate(() => expr`${x}`) === x),
      { seed: 1, numRuns: 50 },
    );
  });

  test("refuses text, NaN and a parameter that it would read as a constant", () => {
    expect(() => expr`${"a + b"}`).toThrow(TypeError);
    expect(() => expr`${Number.NaN}`).toThrow(TypeError);
    expect(() => expr`2 * ${new ModelBuilder("test").parameter("e", 1)}`).toThrow("as a constant");
  });
});

test("a distribution given by its mean has that mean and spread", () => {
  expect(evaluate((_, b) => dist.exponential({ mean: expr`${b} + 2` }).rate)).toBe(0.25);
  const [mu, sigma] = ["mu", "sigma"].map((key) => evaluate((mean, std) => dist.lognormal({ mean, std })[key]));
  const mean = Math.exp(mu + sigma ** 2 / 2);
  expect(mean).toBeCloseTo(7, 12);
  expect(mean * Math.sqrt(Math.expm1(sigma ** 2))).toBeCloseTo(2, 12);
});

test("steps are worked in decimal", () => {
  expect(steps(0.1, 0.7, 0.2)).toEqual([0.1, 0.3, 0.5, 0.7]);
  expect(steps(-1, 1.5)).toEqual([-1, 0, 1]);
  expect(() => steps(3, 1)).toThrow(RangeError);
  expect(() => steps(0, 1e12)).toThrow("limit");
});
