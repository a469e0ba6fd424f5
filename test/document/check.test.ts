import { describe, expect, test } from "vitest";
import { checkExperiment, checkLibraryDefinition, parameterProblem } from "../../src/document/check.ts";
import { defaultLimits } from "../../src/document/limits.ts";
import { Problems } from "../../src/document/problems.ts";
import { bank, bankWith, inspect, shop } from "./fixtures.ts";

const gap = "/model/components/0/params/gap";
const till = "/model/components/1/params";
const day = "/experiments/0";

test("a sound document has no problems", () => {
  const { document, found } = inspect(bank());
  expect(found).toEqual([]);
  expect(document).toEqual(bank());
});

describe("one slip is one error, with its fix", () => {
  test.each([
    ["/osdl", "0.2", "unsupported-version", "", 'reads "0.1"'],
    ["/osdl", 0.1, "wrong-choice", "", 'quotes: "0.1"'],
    ["/model/name", "my bank", "wrong-format", "", "letters (A to Z)"],
    ["/model/name", undefined, "missing-property", "/model", "needs `name`"],
    ["/model/time/unit", "minute", "wrong-choice", "", "did you mean `minutes`?"],
    ["/model/time", { units: "days" }, "unknown-property", "/model/time/units", "did you mean `unit`?"],
    ["/model/components/1/type", "shop.til", "unknown-type", "", "did you mean `shop.till`?"],
    ["/model/components/1/type", "till", "unknown-type", "", "did you mean `shop.till`?"],
    ["/model/components/1/type", "farm.barn", "unknown-library", "", "--library"],
    ["/model/components/1/type", "core.composite", "unknown-type", "", "reserved"],
    ["/model/components/1/staff", 2, "unknown-property", "", "go in `params`"],
    ["/model/components/3", { id: "exit", type: "shop.exit" }, "duplicate-id", "/model/components/3/id", "[2]"],
    ["/model/components/0/params", undefined, "missing-property", "", "needs `gap`"],
    ["/model/components/0/params/limit", 0, "out-of-range", "", "at least 1"],
    [gap, "3", "wrong-type", "", "write 3, without quotes"],
    [gap, "2 * tellers", "wrong-type", "", '{"expr": "2 * tellers"}'],
    [gap, { dist: "exponential", mean: 4 }, "unknown-property", `${gap}/mean`, '"rate": {"expr": "1 / 4"}'],
    [gap, { dist: "normal", mean: 4, sd: 1 }, "unknown-property", `${gap}/sd`, "did you mean `std`?"],
    [gap, { dist: "lognormal", mean: 4, sigma: 1 }, "unknown-property", `${gap}/mean`, "of its logarithm"],
    [gap, { dist: "exp", rate: 1 }, "wrong-choice", `${gap}/dist`, "did you mean `exponential`?"],
    [gap, { type: "exponential", rate: 1 }, "unknown-property", `${gap}/type`, "did you mean `dist`?"],
    [gap, { dist: "uniform", min: 1 }, "missing-property", "", "needs `max`"],
    [gap, { expression: "1" }, "unknown-property", `${gap}/expression`, "did you mean `expr`?"],
    [`${till}/staff`, { dist: "constant", value: 1 }, "wrong-type", "", "a distribution is not allowed"],
    [`${till}/order`, "priority", "missing-property", till, '`rank` when `order` is "priority"'],
    [`${till}/rank`, "1", "not-allowed", "", 'unless `order` is "priority"'],
    [till, { order: "priorty", rank: "1" }, "wrong-choice", `${till}/order`, "did you mean `priority`?"],
    [till, { order: "priority", rank: { expr: "x" } }, "wrong-type", `${till}/rank`, 'write just "x"'],
    ["/model/connections/0/to", "teler.in", "unknown-component", "", "did you mean `teller`?"],
    ["/model/connections/0/from", "dor.out", "unknown-component", "", "did you mean `door`?"],
    ["/model/connections/0/from", "door.output", "unknown-port", "", "use the port `out`"],
    ["/model/connections/0/from", "door", "wrong-format", "", "a component and a port"],
    ["/model/connections/0/to", "teller.out", "port-direction", "", "use the port `in` or `open`"],
    ["/model/connections/0", { id: "enter", from: "teller.in", to: "door.out" }, "port-direction", "", "swap"],
    ["/model/connections/0/to", "teller.open", "port-kind", "/model/connections/0", "takes values"],
    ["/model/connections/1/from", "door.out", "port-multiplicity", "", "connections[0]"],
    ["/model/connections/1/id", "enter", "duplicate-id", "", "rename"],
    ["/model/parameters/0/default", 2.5, "parameter-value", "", "a whole number, not 2.5"],
    ["/model/parameters/0/default", "2", "parameter-value", "", "without quotes"],
    ["/model/parameters/0/min", 10, "parameter-bounds", "", "swap"],
    ["/model/parameters/1/type", undefined, "parameter-value", "/model/parameters/1/default", '"type": "string"'],
    ["/model/parameters/2", { name: "policy" }, "duplicate-id", "/model/parameters/2/name", "already declared"],
    [`${day}/parameters/policy`, "fsat", "parameter-value", "", "did you mean `fast`?"],
    [`${day}/parameters/polcy`, "fast", "unknown-parameter", "", "did you mean `policy`?"],
    [`${day}/parameters/constructor`, 1, "unknown-parameter", "", "declare it"],
    [`${day}/sweep/0/values/1`, 10, "parameter-value", "", "at most 9"],
    [`${day}/sweep/1`, { parameter: "tellers", values: [3] }, "duplicate-sweep", `${day}/sweep/1/parameter`, "twice"],
    [`${day}/seed`, 2 ** 53, "out-of-range", "", "2^53 - 1"],
    [`${day}/replications`, 500_001, "limit-exceeded", "", "1,000,002 runs"],
    [`${day}/outputs/0/records`, [], "wrong-length", "", "not be empty"],
    [`${day}/outputs/0/records/1`, { type: "summary" }, "repeated-entry", "", "too many"],
    [`${day}/outputs/0/records/0`, {}, "missing-property", "", '"timeseries", "summary" or "final"'],
    [`${day}/outputs/0/records/0/statistics/0`, "p50", "wrong-choice", "", "did you mean `median`?"],
    [`${day}/outputs/1`, bank().experiments[0].outputs[0], "duplicate-output", `${day}/outputs/1/path`, "`as`"],
    ["/experiments/1", { name: "day", duration: 1 }, "duplicate-id", "/experiments/1/name", "rename"],
  ])("%s = %j", (pointer, value, code, elsewhere, words) => {
    const { found } = inspect(bankWith({ [pointer]: value }));
    expect(found).toMatchObject([{ severity: "error", code, pointer: elsewhere || pointer }]);
    expect(`${found[0].message}; ${found[0].fix}`).toContain(words);
  });
});

describe("what cannot change a result is only a warning", () => {
  test.each([
    ["/views/0/elements/0/ref", "dor", "view-reference"],
    ["/views/0/routes/0/ref", "door", "view-reference"],
    ["/views/1", { id: "main" }, "duplicate-id"],
    ["/model/parameters/2", { name: "pi", default: 3 }, "reserved-name"],
    ["/model/parameters/2", { name: "rate" }, "parameter-unset"],
    ["/model/parameters/0/choices", [1, 2, 20], "parameter-choice"],
    [`${day}/parameters/tellers`, 3, "unused-override"],
    ["/model/components/2/params", { speed: 1 }, "undeclared-params"],
  ])("%s = %j", (pointer, value, code) => {
    expect(inspect(bankWith({ [pointer]: value })).found).toMatchObject([{ severity: "warning", code }]);
  });
});

test("all problems come at once, in the order of the text", () => {
  const document = bankWith({ [`${day}/duration`]: 0, "/model/connections/1/to": "exit.inn", [gap]: null });
  const { found } = inspect(JSON.stringify(document, null, 2));
  expect(found.map(({ code }) => code)).toEqual(["wrong-type", "unknown-port", "out-of-range"]);
});

test("a component with an unconnected port is still sound", () => {
  const { found, problems } = inspect(bankWith({ "/model/connections": [], "/views": undefined }));
  expect(found).toMatchObject([{ code: "unconnected-port", pointer: "/model/components/0" }]);
  expect(problems.hasErrors).toBe(true);
  expect(problems.hasErrorAt(["model", "components", 0])).toBe(false);
});

test("a connection to a component of unknown type is unsound, without a message of its own", () => {
  const { found, problems } = inspect(bankWith({ "/model/components/2/type": "shop.gate" }));
  expect(found).toHaveLength(1);
  expect([0, 1].map((index) => problems.hasErrorAt(["model", "connections", index]))).toEqual([false, true]);
});

test("a document whose lists are not lists is not returned", () => {
  const { document, found } = inspect(bankWith({ "/model/connections": {} }));
  expect(document).toBeUndefined();
  expect(found).toMatchObject([{ code: "wrong-type", pointer: "/model/connections" }]);
});

test("too many components, or a library in place of a model, is all that is said", () => {
  expect(inspect(bankWith({ [gap]: null }), { components: 2 }).found).toMatchObject([{ code: "limit-exceeded" }]);
  expect(inspect(bank(), { components: 3 }).found).toEqual([]);
  expect(inspect(shop).found).toMatchObject([{ code: "not-a-model" }]);
});

test("names that JavaScript objects inherit are ordinary", () => {
  const text = JSON.stringify(bank())
    .replaceAll("policy", "__proto__")
    .replace(/\bteller\b/g, "constructor");
  expect(inspect(text).found).toEqual([]);
  expect(inspect(text.replace('"__proto__":"fast"', '"__proto__":1')).found).toHaveLength(1);
});

describe("an experiment about to run", () => {
  const codesFor = (changes) => {
    const { model, experiments } = bankWith({ "/model/parameters/0/default": undefined });
    const problems = new Problems();
    checkExperiment({ ...experiments[0], ...changes }, model, ["experiments", 0], defaultLimits, problems);
    return problems.list.map(({ severity, code }) => `${severity} ${code}`);
  };

  test("takes a parameter's value from a sweep or an override, and needs one", () => {
    expect(codesFor({})).toEqual([]);
    expect(codesFor({ sweep: undefined, parameters: { tellers: 1 } })).toEqual([]);
    expect(codesFor({ sweep: undefined })).toEqual(["error parameter-unset"]);
  });

  test("has its overrides checked as if they were written in it", () => {
    expect(codesFor({ replications: 0, seed: 1.5 })).toEqual(["error out-of-range", "error wrong-type"]);
    expect(codesFor({ duration: Number.NaN })).toContain("error wrong-type");
    expect(codesFor({ seed: Number.MAX_SAFE_INTEGER })).toEqual([]);
  });
});

test("a parameter's bounds are inclusive, and its values finite", () => {
  const parameter = { name: "p", min: 0, max: 1 };
  expect([0, 1].map((value) => parameterProblem(parameter, value))).toEqual([undefined, undefined]);
  expect(parameterProblem(parameter, Number.NaN)).toBe("parameter `p` must be a number, not NaN");
});

describe("a library definition", () => {
  const check = (changes) => {
    const definition = structuredClone(shop);
    Object.assign(definition.library.components[0], changes);
    const problems = new Problems();
    return { definition: checkLibraryDefinition(definition, problems), codes: problems.list.map(({ code }) => code) };
  };

  test("is returned when it is sound", () => {
    expect(check({})).toEqual({ definition: shop, codes: [] });
  });

  test.each([
    [{ description: undefined }, "missing-property"],
    [{ name: "till" }, "duplicate-id"],
    [{ metadata: { osdl: { requiredPorts: ["exit"] } } }, "unknown-mark"],
    [{ metadata: { osdl: { requiredPort: ["out"] } } }, "unknown-property"],
    [{ params: { type: "float" } }, "wrong-choice"],
    [{ params: { required: "gap" } }, "wrong-type"],
    [{ params: { properties: { gap: { $ref: "other.json" } } } }, "invalid-schema"],
    [{ params: { properties: { gap: { pattern: "(" } } } }, "invalid-schema"],
  ])("is refused with %j", (changes, code) => {
    expect(check(changes)).toEqual({ definition: undefined, codes: [code] });
  });
});
