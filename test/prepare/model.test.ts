import { describe, expect, it } from "vitest";
import { DocumentError } from "../../src/document/problems.ts";
import { inspectModel, loadModel } from "../../src/libraries/load.ts";
import { libraryOfDefinition } from "../../src/prepare/library.ts";
import { documentOf, errorsOf, exponential, final, libraryOf, runOf, summary } from "../support/models.ts";

const parameters = [
  { name: "rate", default: 1 },
  { name: "shift", type: "string", default: "day" },
  { name: "staff", type: "integer", default: 1 },
];
const withGap = (interarrival, experiment = {}) =>
  documentOf({ source: ["des.source", { interarrival }], sink: ["des.sink"] }, ["source > sink"], experiment, {
    parameters,
  });

describe("preparation", () => {
  it.each([
    [{ param: "rat" }, "unknown-parameter", "did you mean `rate`?"],
    [{ expr: "rte * rte" }, "unknown-name", "did you mean `rate`?"],
    [{ expr: "rate-1" }, "unknown-name", "`rate - 1`"],
    [{ expr: "sink.count-1" }, "unknown-state", "`sink.count - 1`"],
    [{ expr: "snik.count" }, "unknown-component", "did you mean `sink`?"],
    [{ expr: "sink.total" }, "unknown-state", "it has `count`"],
    [{ expr: "sink" }, "unknown-name", "`sink.count`"],
    [{ expr: "time" }, "unknown-name", "`time()`"],
    [{ expr: "sqr(2)" }, "unknown-function", "did you mean `sqrt`?"],
    [{ expr: ".5" }, "expression-syntax", "`0.5`"],
    [{ expr: "pow(2)" }, "argument-count", "takes 2 arguments"],
    [{ param: "shift" }, "not-numeric", "is a string"],
    [{ expr: "shift + 1" }, "not-numeric", "is a string"],
    [{ dist: "discrete", values: [{ value: "a" }] }, "not-numeric", "is a string"],
    [{ dist: "discrete", values: [{ value: 1, weight: 0 }] }, "distribution-domain", "weight"],
    [exponential(0), "distribution-domain", "rate > 0"],
    [exponential({ expr: "1 - 2" }), "distribution-domain", "rate > 0"],
    [exponential({ expr: "1 / 0" }), "distribution-domain", "division by zero"],
  ])("refuses %j with one message", (value, code, words) => {
    const errors = errorsOf(withGap(value));
    expect(errors).toMatchObject([{ code }]);
    expect(`${errors[0].message} ${errors[0].fix}`).toContain(words);
  });

  it("reports problems of every kind at once, each with its position", () => {
    const document = withGap({ expr: "rat" }, { outputs: [summary("sink.cuont")], stopWhen: "1 +", replications: 0 });
    document.model.components[0].params.limt = 3;
    document.model.connections.push({ from: "sorce.out", to: "sink.in" });
    const errors = errorsOf(JSON.stringify(document, null, 2));
    expect(errors).toHaveLength(6);
    expect(errors.every(({ line, column }) => line > 1 && column > 1)).toBe(true);
  });

  it("refuses a summary of a string", () => {
    const libraries = [libraryOf({ sign: [{ state: [{ id: "text", type: "string", description: "" }] }, () => ({})] })];
    const document = documentOf({ s: ["test.sign"] }, [], {
      outputs: [summary("s.text"), { ...final("s.text"), as: "last" }],
    });
    expect(errorsOf(document, { libraries })).toMatchObject([{ code: "recorder-type" }]);
  });

  it("validates with a definition alone, but will not run", () => {
    const libraries = [libraryOfDefinition(libraryOf({ box: [{}, () => ({})] }).definition)];
    expect(errorsOf(documentOf({ b: ["test.box", { size: { param: "none" } }] }), { libraries })).toMatchObject([
      { code: "unknown-parameter" },
    ]);
    expect(() => loadModel(documentOf({ b: ["test.box"] }), { libraries }).experiment()).toThrow("cannot be run");
  });

  it("warns of connection params that nothing reads", () => {
    const document = withGap(1);
    document.model.connections[0].params = { weight: 2 };
    expect(inspectModel(document).problems[0]).toMatchObject({ severity: "warning", code: "connection-params" });
  });

  it("gives the same results whatever the metadata, views and other components", () => {
    const plain = withGap(exponential(1), { outputs: [summary("sink.count")] });
    const dressed = structuredClone(plain);
    dressed.metadata = { "com.example": { seed: 5 } };
    dressed.views = [{ id: "main", elements: [{ ref: "sink", x: 1, y: 2 }] }];
    dressed.model.components.unshift(
      { id: "other", type: "des.source", params: { interarrival: exponential(1) } },
      { id: "end", type: "des.sink" },
    );
    dressed.model.connections.unshift({ from: "other.out", to: "end.in" });
    expect(runOf(dressed).run()).toEqual(runOf(plain).run());
  });

  it("takes names such as __proto__ and constructor as ordinary ones", () => {
    const components = Object.fromEntries([
      ["constructor", ["des.source", { interarrival: { expr: "__proto__" } }]],
      ["toString", ["des.sink"]],
    ]);
    const document = documentOf(
      components,
      ["constructor > toString"],
      { outputs: [{ ...final("toString.count"), as: "__proto__" }] },
      { parameters: [{ name: "__proto__", default: 10 }] },
    );
    expect(JSON.stringify(runOf(document).run().results)).toBe('{"__proto__":{"final":{"value":10}}}');
  });
});

describe("an experiment", () => {
  const sweep = [
    { parameter: "rate", values: [1, 2] },
    { parameter: "staff", values: [5, 6, 7] },
  ];
  const model = loadModel(withGap(exponential({ param: "rate" }), { sweep, parameters: { shift: "night" } }));
  const points = (experiment) => experiment.scenarios.map(({ parameters }) => Object.values(parameters).join(" "));

  it("varies the last entry of its sweep fastest", () => {
    expect(points(model.experiment())).toEqual([
      "1 night 5",
      "1 night 6",
      "1 night 7",
      "2 night 5",
      "2 night 6",
      "2 night 7",
    ]);
  });

  it("drops a sweep entry whose parameter is overridden", () => {
    expect(points(model.experiment("main", { parameters: { staff: 9 } }))).toEqual(["1 night 9", "2 night 9"]);
  });

  it.each([
    { parameters: { staff: 1.5 } },
    { parameters: { none: 1 } },
    { replications: 0 },
    { replications: 2e6 },
    { seed: -1 },
    { duration: Number.NaN },
  ])("refuses the override %j", (overrides) =>
    expect(() => model.experiment("main", overrides)).toThrow(DocumentError),
  );

  it("suggests the name that was meant", () => {
    expect(() => model.experiment("mian")).toThrow("did you mean `main`?");
  });
});
