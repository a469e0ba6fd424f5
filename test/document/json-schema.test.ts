import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkSchema } from "../../src/document/json-schema/explain.ts";
import { Problems } from "../../src/document/problems.ts";
import { schemas } from "../../src/document/schemas/index.ts";

function accepts(schema, value) {
  const problems = new Problems();
  checkSchema(schema, value, [], problems);
  return !problems.hasErrors;
}

const key = fc.constantFrom("a", "b", "ab");
const count = fc.nat(2);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 1.5, 2, "", "a", "ab", "😀"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 2 }, fc.boolean(), tie("schema"), tie("schema"), tie("schema"));
  const type = fc.constantFrom("null", "boolean", "integer", "number", "string", "array", "object");
  const keywords = [
    ["type", fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 }))],
    ["const", value],
    ["enum", fc.array(value, { minLength: 1, maxLength: 3 })],
    ["minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength", count],
    ["minItems maxItems minProperties maxProperties", count],
    ["multipleOf", fc.constantFrom(0.5, 2)],
    ["pattern", fc.constantFrom("^a", "b", "^.$")],
    ["uniqueItems", fc.boolean()],
    ["required", fc.uniqueArray(key)],
    ["dependentRequired", fc.dictionary(key, fc.uniqueArray(key))],
    ["not if then else items additionalProperties propertyNames", inner],
    ["allOf anyOf oneOf prefixItems", fc.array(inner, { minLength: 1, maxLength: 3 })],
    ["properties patternProperties dependentSchemas", fc.dictionary(key, inner, { maxKeys: 2 })],
  ].flatMap(([names, argument]) => names.split(" ").map((name) => fc.tuple(fc.constant(name), argument)));
  return { schema: fc.array(fc.oneof(...keywords), { minLength: 1, maxLength: 3 }).map(Object.fromEntries) };
});

test("random schemas judge random values as Ajv does", () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true });
  const agrees = (schema, values) => {
    const validate = ajv.compile(schema);
    for (const value of values) expect(accepts(schema, value), JSON.stringify(value)).toBe(validate(value));
  };
  const values = fc.array(value, { minLength: 20, maxLength: 20 });
  fc.assert(fc.property(schema, values, agrees), { seed: 1, numRuns: 400 });
});

const text = { type: "string" };

test.each([
  ["contains", { contains: text }, [1, "a"], []],
  ["minContains", { contains: text, minContains: 2 }, ["a", "b"], ["a", 1]],
  ["maxContains", { contains: text, minContains: 0, maxContains: 1 }, [], ["a", "b"]],
  ["a decimal multipleOf", { multipleOf: 0.1 }, 0.3, 0.35],
  ["format, which only annotates", { type: "string", format: "date" }, "soon", 1],
  ["an escaped pointer", { $ref: "#/$defs/a~1b%20c", $defs: { "a/b c": text } }, "a", 1],
  ["recursion", { type: "array", items: { $ref: "#" } }, [[[]]], [[[1]]]],
  ["an anchor", { $ref: "#word", $defs: { a: { $anchor: "word", ...text } } }, "a", 1],
  [
    "a nested $id",
    { $ref: "part.json", $defs: { a: false, b: { $id: "part.json", $ref: "#/$defs/a", $defs: { a: text } } } },
    "a",
    1,
  ],
  [
    "a relative reference to the model schema",
    { $id: "https://osdl.dev/schemas/0.1/mine.json", $ref: "osdl.schema.json#/$defs/scalarValue" },
    { param: "p" },
    "p",
  ],
  [
    "$dynamicRef",
    {
      $ref: "list",
      $defs: {
        item: { $dynamicAnchor: "item", ...text },
        list: { $id: "list", items: { $dynamicRef: "#item" }, $defs: { item: { $dynamicAnchor: "item" } } },
      },
    },
    ["a"],
    [1],
  ],
  [
    "unevaluatedProperties, which sees only branches that pass",
    { unevaluatedProperties: false, anyOf: [{ properties: { a: true } }, { properties: { b: text } }] },
    { a: 1, b: "b" },
    { a: 1, b: 1 },
  ],
  [
    "unevaluatedProperties, which does not see its cousins",
    { allOf: [{ properties: { a: true } }, { unevaluatedProperties: false }] },
    {},
    { a: 1 },
  ],
  [
    "unevaluatedItems",
    { unevaluatedItems: false, allOf: [{ prefixItems: [true] }], contains: text },
    [1, "a"],
    ["a", 1],
  ],
])("%s", (_, schema, valid, invalid) => {
  expect([accepts(schema, valid), accepts(schema, invalid)]).toEqual([true, false]);
});

test("the four schemas are plain JSON, and valid JSON Schema", () => {
  const ajv = new Ajv2020({ strictTypes: false });
  for (const schema of Object.values(schemas)) {
    expect(JSON.parse(JSON.stringify(schema))).toEqual(schema);
    expect(() => ajv.compile(schema)).not.toThrow();
  }
});

test("a property may be named __proto__", () => {
  const schema = JSON.parse('{"properties": {"__proto__": {"type": "string"}}, "additionalProperties": false}');
  expect(['{"__proto__": "a"}', '{"__proto__": 1}'].map((json) => accepts(schema, JSON.parse(json)))).toEqual([
    true,
    false,
  ]);
});
