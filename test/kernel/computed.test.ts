import { describe, expect, it } from "vitest";
import { loadModel, Run } from "../../dist/index.js";
import { defineComponent, defineLibrary } from "../../src/prepare/library.ts";
import { Stream } from "../../src/random/stream.ts";
import { flow, resultsOf, stock, system, unit } from "../libraries/sd/models.ts";
import { documentOf, errorsOf, final } from "../support/models.ts";

/** `test.formula` is computed state; `test.reader` publishes its value once, at the start. */
const type = (name, marks, prepare) =>
  defineComponent(
    {
      name,
      description: name,
      ports: [],
      params: { type: "object" },
      state: [{ id: "value", type: "number", description: "value" }],
      metadata: { osdl: marks },
    },
    {
      prepare: ({ value }, setup) =>
        prepare(setup.number(typeof value === "string" ? { expr: value } : value, "value"), setup),
    },
  );
const components = [
  type("formula", { computedState: ["value"] }, (plan, setup) => {
    setup.compute("value", plan);
    return () => ({});
  }),
  type("reader", {}, (plan) => (context) => ({
    start: () => context.state("value").publish(context.value(plan).sample()),
  })),
];
const libraries = [
  defineLibrary({ namespace: "test", name: "test", version: "0.1.0", description: "test", components }),
];

const formula = (value) => ["test.formula", { value }];
const tower = (bottom, height, storey) => ({
  a0: formula(bottom),
  ...Object.fromEntries(
    Array.from({ length: height }, (_, below) => [`a${below + 1}`, formula(storey(`a${below}.value`))]),
  ),
});
function read(value, formulas, limits = {}) {
  const document = documentOf({ ...formulas, reader: ["test.reader", { value }] }, [], {
    outputs: [final("reader.value")],
  });
  const { results, diagnostics } = new Run(loadModel(document, { libraries, limits }).experiment()).run();
  return results?.["reader.value"].final.value ?? diagnostics[0].message;
}
function draws(id, count) {
  const stream = new Stream(0, id);
  return Array.from({ length: count }, () => stream.uniform());
}

describe("computed state", () => {
  it("may be a chain of 10,000", () => {
    expect(
      read(
        "a10000.value",
        tower("time()", 10_000, (below) => `${below} + 1`),
      ),
    ).toBe(10_000);
  });

  it("is evaluated once in a ladder of 200 diamonds", () => {
    expect(
      read(
        "a200.value",
        tower("time() + 1", 200, (below) => `${below} + ${below}`),
      ),
    ).toBe(2 ** 200);
  });

  it("draws again at each reference", () => {
    const [a, b, c, d] = draws("a0", 4);
    expect(
      read(
        "a2.value",
        tower(unit, 2, (below) => `${below} - ${below}`),
      ),
    ).toBe(a - b - (c - d));
  });

  it("draws once per reference however deep it lies", () => {
    const formulas = { noise: formula(unit), ...tower(0, 300, (below) => `noise.value - ${below}`) };
    expect(read("a300.value", formulas)).toBe(draws("noise", 300).reduceRight((below, draw) => draw - below, 0));
  });

  it("is not evaluated in a branch that is not taken", () => {
    expect(
      read(
        "a100.value",
        tower("1 / time()", 100, (below) => `if(time() > 0, ${below}, 7)`),
      ),
    ).toBe(7);
  });

  it("gives the cause of a failure deep down", () => {
    expect(
      read(
        "a100.value",
        tower("1 / time()", 100, (below) => below),
      ),
    ).toContain('division by zero in "1 / time()"');
  });

  it("refuses a reading whose draws double at every level", () => {
    const ladder = tower(unit, 60, (below) => `${below} + ${below}`);
    expect(read("a60.value", ladder, { drawsPerSample: 1000 })).toContain("raise the `drawsPerSample` limit");
  });

  it("may not form a cycle, in a model without stocks too", () => {
    expect(errorsOf(documentOf({ a: formula("b.value"), b: formula("a.value") }), { libraries })).toMatchObject([
      { code: "equation.cycle", message: expect.stringContaining("`a.value` -> `b.value` -> `a.value`") },
    ]);
  });

  it("is evaluated inside the stages of an integration", () => {
    const grow = (rate) => {
      const parts = { x: stock(1), growth: flow(rate), f: formula("x.value * time()") };
      return resultsOf(
        system(parts, ["growth > x"], { method: "rk4", dt: 0.1, duration: 1, outputs: [final("x.value")] }),
        { libraries },
      );
    };
    expect(grow("f.value")).toEqual(grow("x.value * time()"));
  });
});
