import { describe, expect, test, vi } from "vitest";
import { defaultLimits } from "../../src/document/limits.ts";
import { Problems } from "../../src/document/problems.ts";
import { readDocument } from "../../src/document/read.ts";
import { inspectModel } from "../../src/index.ts";
import { bank, bankWith, inspect } from "./fixtures.ts";

const values = "/experiments/0/sweep/0/values";
const cases = [
  ["/model/components", { components: 40 }, "/model/components", "1,000 components", "`components`"],
  [values, { runs: 40 }, values, "1,000 runs", "`runs`"],
  ["/model/connections", { documentBytes: 9000 }, "", "limit of 900", "`documentBytes`"],
  ["/metadata", { documentBytes: 9000 }, "", "limit of 900", "`documentBytes`"],
];

describe.each(cases)("a thousand objects at %s, past %j", (place, limits, pointer, words, name) => {
  const document = bankWith({ [place]: Array(1000).fill({}) });
  const refusal = [
    { code: "limit-exceeded", pointer, message: expect.stringContaining(words), fix: expect.stringContaining(name) },
  ];

  test("are refused without being parsed", () => {
    const text = JSON.stringify(document);
    const parse = vi.spyOn(JSON, "parse");
    const { found } = inspect(text, limits);
    const parses = parse.mock.calls.length;
    parse.mockRestore();
    expect(found).toMatchObject(refusal);
    expect(parses).toBe(0);
  });

  test("are refused alike as an object", () => {
    expect(inspect(document, limits).found).toMatchObject(refusal);
  });
});

test.each(["\n", "\r\n", "\r"])("a list past its limit is shown at its bracket, with lines that end in %j", (end) => {
  const lines = JSON.stringify(bank(), null, 2).split("\n");
  const [{ line, column }] = inspect(lines.join(end), { components: 2 }).found;
  expect([lines[line - 1], column]).toEqual(['    "components": [', 19]);
});

test("a list may reach its limit, and one that only shares its name has none", () => {
  const lookalike = { components: Array(9).fill("a,b"), model: { components: Array(9).fill(0) } };
  const document = bankWith({ "/metadata": lookalike });
  for (const source of [document, JSON.stringify(document)]) {
    expect(inspect(source, { components: 3, runs: 2 }).found).toEqual([]);
  }
});

test("an object of more than a million properties is refused at its brace", () => {
  const { found } = inspect(`{"metadata":\n {${'"a":0,'.repeat(1e6)}"a":0}}`);
  expect(found).toMatchObject([
    { code: "limit-exceeded", message: expect.stringContaining("1,000,000"), line: 2, column: 2 },
  ]);
});

test.each(["/model/connections", "/model/parameters", "/experiments", "/experiments/0/outputs"])(
  "%s with more empty entries than the limit on errors is refused in one message",
  (pointer) => {
    const { value, found } = inspect(JSON.stringify(bankWith({ [pointer]: Array(130_000).fill({}) })));
    expect(value).toBeUndefined();
    expect(found).toMatchObject([{ code: "limit-exceeded", pointer, fix: expect.stringContaining("`errors`") }]);
  },
);

test("the shortest entries that are well formed never count as too short", () => {
  const text = `{"model":{"parameters":[${Array(130_000).fill('{"name":"a"}')}]}}`;
  const problems = new Problems();
  readDocument(text, { limits: { ...defaultLimits, errors: 0 } }, problems);
  expect(problems.list).toEqual([]);
});

test("a list too long for memory is refused before it is copied", () => {
  const { found } = inspect(bankWith({ "/metadata": { samples: new Array(4e9) } }));
  expect(found).toMatchObject([{ code: "limit-exceeded", fix: expect.stringContaining("`documentBytes`") }]);
});

test("warnings past the limit on errors are left out, and the model still loads", () => {
  const parameters = ["a", "b", "c", "d", "f"].map((name) => ({ name, default: 1 }));
  const document = { osdl: "0.1", model: { name: "m", parameters, components: [] } };
  const { model, problems } = inspectModel(document, { limits: { errors: 2 } });
  expect(model).toBeDefined();
  expect(problems.map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    "warning unused-parameter",
    "warning unused-parameter",
    "warning limit-exceeded",
  ]);
});

test("a problem under a repeated key is shown at the one that counts", () => {
  const text = JSON.stringify(bank()).replace('"time":{', '"time":{"unit":"days"},\n"time":{');
  expect(inspect(text.replace('"minutes"', '"minute"')).found).toMatchObject([
    { code: "json-duplicate-key", line: 2 },
    { code: "wrong-choice", line: 2 },
  ]);
});

test.each([
  ["a key written with an escape", (text) => text.replace('"components"', '"compon\\u0065nts"')],
  ["a comment with a lone quotation mark", (text) => `// a 5" pipe\n${text}`],
])("the limit on components holds after %s", (_, change) => {
  const { found } = inspect(change(JSON.stringify(bank())), { components: 2 });
  expect(found).toContainEqual(expect.objectContaining({ code: "limit-exceeded", pointer: "/model/components" }));
});
