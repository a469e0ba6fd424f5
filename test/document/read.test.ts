import { describe, expect, test } from "vitest";
import { bank, bankWith, inspect } from "./fixtures.ts";

const text = JSON.stringify(bank(), null, 2);

describe("text", () => {
  test("reads the same with a byte-order mark, other line endings or tabs", () => {
    for (const variant of [`\uFEFF${text}`, text.replaceAll("\n", "\r\n"), text.replaceAll("  ", "\t")]) {
      expect(inspect(variant)).toMatchObject({ value: bank(), found: [] });
    }
  });

  test("may hold brackets, colons and escaped quotes in its strings", () => {
    const document = bankWith({ "/model/label": 'a": [{ \\', "/model/description": "[".repeat(600) });
    expect(inspect(JSON.stringify(document))).toMatchObject({ value: document, found: [] });
  });

  test.each([
    ["", "not-json", 1, 1, "empty"],
    ["<xmile/>", "not-json", 1, 1, "osdl import"],
    ["```json\n{}\n```", "not-json", 1, 1, "backticks"],
    ["\uFFFD\uFFFD{\0}\0", "not-json", 1, 1, "UTF-8"],
    ["{\n  “osdl”: 1}", "json-smart-quote", 2, 3, "straight"],
    ['{"a": 1\n "b": 2}', "json-syntax", 2, 2, "comma"],
    ["{'a': 1}", "json-syntax", 1, 2, "double quotes"],
    ['{"a": True}', "json-syntax", 1, 7, "lower case"],
    ['{"a": .5}', "json-syntax", 1, 7, "0.5"],
    ['{"a": 007}', "json-syntax", 1, 8, "leading zero"],
    ['{"a":\u00A01}', "json-syntax", 1, 6, "U+00A0"],
    ['{"a": "C:\\models"}', "json-syntax", 1, 7, "backslash"],
    ["{}}", "json-syntax", 1, 3, "after the end"],
    ["[".repeat(100_000), "limit-exceeded", 1, 513, "`nesting`"],
  ])("case %# is refused with its cause", (source, code, line, column, words) => {
    const { value, found } = inspect(source);
    expect(value).toBeUndefined();
    expect(found).toMatchObject([{ code, line, column, file: "bank.json" }]);
    expect(`${found[0].message}; ${found[0].fix}`).toContain(words);
  });

  test("cut short anywhere says so", () => {
    for (let length = 1; length < text.length; length++) {
      expect(inspect(text.slice(0, length)).found.map(({ code }) => code)).toEqual(["json-truncated"]);
    }
  });

  test("with comments and trailing commas is refused, but checked in the same pass", () => {
    const source = text.replace('"0.1",', '"0.1", // the "version').replace('"minutes"', '"minute", /* ] */');
    expect(inspect(source).found.map(({ code, line }) => [code, line])).toEqual([
      ["json-comment", 2],
      ["wrong-choice", 6],
      ["json-trailing-comma", 6],
      ["json-comment", 6],
    ]);
  });

  test("with a repeated key is refused, however the key is spelled", () => {
    const { found } = inspect(text.replace('"name": "bank",', '"name": "bank",\n"n\\u0061me": "shop",'));
    expect(found).toMatchObject([{ code: "json-duplicate-key", pointer: "/model/name", line: 5, column: 1 }]);
  });

  test("with a number that overflows is refused once", () => {
    expect(inspect(text.replace("480", "1e999")).found).toMatchObject([
      { code: "non-finite-number", pointer: "/experiments/0/duration" },
    ]);
  });

  test("is measured in bytes", () => {
    const source = JSON.stringify(bankWith({ "/model/label": "é€" }));
    expect(inspect(source, { documentBytes: source.length + 3 }).found).toEqual([]);
    expect(inspect(source, { documentBytes: source.length + 2 }).found).toMatchObject([{ code: "limit-exceeded" }]);
  });
});

test("text and objects may nest as far as the limit and no further", () => {
  const nested = (depth) => bankWith({ "/metadata": { a: JSON.parse("[".repeat(depth) + "]".repeat(depth)) } });
  for (const form of [(document) => document, JSON.stringify]) {
    expect(inspect(form(nested(510))).found).toEqual([]);
    expect(inspect(form(nested(511))).found).toMatchObject([{ code: "limit-exceeded" }]);
  }
});

describe("an object", () => {
  test("is copied", () => {
    const source = bank();
    const { value } = inspect(source);
    source.model.components[0].id = "gate";
    expect(value).toEqual(bank());
  });

  test.each([
    [Number.NaN, "non-finite-number"],
    [() => 1, "not-json"],
    [1n, "not-json"],
    [new Map(), "not-json"],
  ])("cannot hold %s", (duration, code) => {
    const { found } = inspect(bankWith({ "/experiments/0/duration": duration }));
    expect(found).toMatchObject([{ code, pointer: "/experiments/0/duration" }]);
  });

  test("cannot contain itself, or repeat its parts past the size limit", () => {
    const cyclic = bank();
    cyclic.metadata = { left: cyclic, right: cyclic };
    let doubled = {};
    for (let level = 0; level < 60; level++) doubled = { left: doubled, right: doubled };
    expect(inspect(cyclic).found).toMatchObject([{ code: "limit-exceeded" }]);
    expect(inspect(doubled, { documentBytes: 10_000 }).found).toMatchObject([{ code: "limit-exceeded" }]);
  });
});

describe("a located problem", () => {
  const textAt = (source, { line, column }) => source.split("\n")[line - 1].slice(column - 1);

  test.each([
    [{ "/model/connections/1/to": "exit.inn" }, '"exit.inn"', "exit.inn"],
    [{ "/experiments/0/sweep/0/values/1": 99 }, "99", 99],
    [{ "/model/time": { "a/b~": [1] } }, '"a/b~": [', [1]],
  ])("points at the text, and carries the value: %j", (changes, expected, value) => {
    const source = JSON.stringify(bankWith(changes), null, 2);
    const [problem] = inspect(source).found;
    expect([textAt(source, problem), problem.value]).toEqual([expected, value]);
  });

  test("about something absent points at what should hold it", () => {
    const source = JSON.stringify(bankWith({ "/model/components/0/params": undefined }));
    expect(textAt(source, inspect(source).found[0])).toMatch(/^\{"id":"door"/);
  });

  test("does not carry a large part of the model", () => {
    expect(inspect(bankWith({ "/model/name": undefined })).found[0]).not.toHaveProperty("value");
  });
});
