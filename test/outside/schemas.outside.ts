import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkDocument, checkLibraryDefinition } from "../../src/document/check.ts";
import { checkSchema } from "../../src/document/json-schema/explain.ts";
import { defaultLimits } from "../../src/document/limits.ts";
import { Problems } from "../../src/document/problems.ts";
import { schemas } from "../../src/document/schemas/index.ts";
import { builtInLibraries } from "../../src/libraries/index.ts";
import { mutationsOf, wordsIn } from "../document/mutate.ts";

const standard = process.env.OSDL_STANDARD;
if (!standard) throw new Error("Set OSDL_STANDARD to the folder that holds the standard's data.");

const read = (file) => readFileSync(join(standard, file), "utf8");
const filesEnding = (ending) => readdirSync(standard, { recursive: true }).filter((file) => file.endsWith(ending));
const jsonEnding = (ending) => filesEnding(ending).map((file) => JSON.parse(read(file)));

const theirs = {
  model: JSON.parse(read("schemas/osdl.schema.json")),
  library: JSON.parse(read("schemas/osdl.library.schema.json")),
  events: JSON.parse(read("schemas/osdl.events.schema.json")),
  results: JSON.parse(read("schemas/osdl.results.schema.json")),
};
const [ourAjv, theirAjv] = [schemas, theirs].map(
  (set) => new Ajv2020({ strict: false, ownProperties: true, schemas: Object.values(set) }),
);

const documents = jsonEnding(".osdl.json");
const libraries = jsonEnding(".library.json");
const events = filesEnding(".ndjson").flatMap((file) => read(file).trim().split("\n").map(JSON.parse));
const originals = {
  model: documents,
  library: libraries,
  events: [...new Map(events.map((event) => [`${event.type} ${Object.keys(event.payload ?? {})}`, event])).values()],
  results: jsonEnding(".results.json"),
};

function accepts(schema, value) {
  const problems = new Problems();
  checkSchema(schema, value, [], problems);
  return !problems.hasErrors;
}

/** Our schema under Ajv, and both schemas under our checker, must judge as the standard's schema does under Ajv. */
function expectAgreement(ours, reference, seeds, numRuns) {
  const [ourVerdict, theirVerdict] = [ourAjv.compile(ours), theirAjv.compile(reference)];
  const verdicts = new Set();
  const agrees = (value) => {
    const verdict = theirVerdict(value);
    verdicts.add(verdict);
    expect([ourVerdict(value), accepts(ours, value), accepts(reference, value)]).toEqual([verdict, verdict, verdict]);
  };
  seeds.forEach(agrees);
  fc.assert(fc.property(mutationsOf(seeds, wordsIn([reference, ours])), agrees), { seed: 1, numRuns });
  expect(verdicts.size, "both valid and invalid values were tried").toBe(2);
}

/** A schema without what cannot change a verdict: prose, order, and the choice between equivalent spellings. */
function essence(schema) {
  if (Array.isArray(schema))
    return schema.map(essence).sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  if (typeof schema !== "object") return schema;
  const { oneOf, anyOf = oneOf, ...rest } = schema;
  if (anyOf) rest.anyOf = anyOf;
  if (Array.isArray(rest.type)) return essence({ anyOf: rest.type.map((type) => ({ type })) });
  if (rest.const !== undefined || rest.enum) delete rest.type;
  const isProse = ([key, part]) => (key === "description" || key === "title") && typeof part === "string";
  const kept = Object.entries(rest).filter((entry) => !isProse(entry));
  return Object.fromEntries(kept.sort(([a], [b]) => a.localeCompare(b)).map(([key, part]) => [key, essence(part)]));
}

describe.each(Object.keys(theirs))("the %s schema", (name) => {
  test("says what the standard's says, under the same names", () => {
    const { allOf: _ours, ...ours } = schemas[name];
    const { allOf: _theirs, ...reference } = theirs[name];
    expect(essence(ours)).toEqual(essence(reference));
  });

  test("judges the standard's data, and mutations of it, alike", () => {
    expectAgreement(schemas[name], theirs[name], originals[name], 4000);
  });
});

test("every event in the standard's traces is judged alike", () => {
  expect(events.length).toBeGreaterThan(400);
  for (const event of events) expect(accepts(schemas.events, event)).toBe(theirAjv.validate(theirs.events, event));
});

test("the standard's library definitions are accepted", () => {
  expect(libraries).toHaveLength(3);
  for (const library of libraries) expect(checkLibraryDefinition(library, new Problems())).toBe(library);
});

test("its examples and cases pass, and its invalid fixtures fail for their own reasons", () => {
  const reasons = {
    "invalid-des-source": ["missing-property", "unknown-property"],
    "unknown-component": ["unknown-type"],
    "unknown-library": ["unknown-library"],
  };
  expect(documents).toHaveLength(8);
  for (const document of documents) {
    const problems = new Problems();
    checkDocument(document, libraries, defaultLimits, problems);
    expect(problems.list.map(({ code }) => code)).toEqual(reasons[document.model.name] ?? []);
  }
});

/** Params that reach the rules which the standard's documents leave alone. */
const moreParams = {
  "des.source": [{ interarrival: 1, limit: 3, entityType: "job" }],
  "des.queue": [{ discipline: "priority", priority: "1", capacity: 2 }, { discipline: "lifo" }],
  "des.delay": [{ duration: { dist: "discrete", values: [{ value: 1, weight: 2 }] } }],
  "des.router": [{ weights: [1, 0] }, { policy: "random", weights: [1] }, { policy: "conditional", conditions: ["1"] }],
  "sd.stock": [{ initial: 1, min: 0, max: { param: "p" }, nonNegative: true }],
  "abm.population": [
    {
      size: 1,
      agent: { attributes: [{ name: "a", init: 1 }], behavior: { initial: "s", states: [{ id: "s" }] } },
      network: { topology: "smallWorld", p: 0.5, k: 2 },
    },
  ],
};

const ourLibraries = builtInLibraries.map(({ definition }) => definition);

test("our own library definitions are valid", () => {
  for (const definition of ourLibraries) {
    const problems = new Problems();
    checkLibraryDefinition(definition, problems);
    expect(problems.list).toEqual([]);
    expect(theirAjv.validate(theirs.library, definition)).toBe(true);
  }
});

const standardLibraries = ourLibraries
  .map(({ library }) => [library.namespace, library, `libraries/${library.namespace}.library.json`])
  .filter(([, , file]) => existsSync(join(standard, file)));

describe.each(standardLibraries)("our %s", (namespace, library, file) => {
  const reference = JSON.parse(read(file)).library;
  const outline = ({ name, ports, state = [] }) => ({
    name,
    ports: ports.map(({ id, direction, kind = "entity", multiple = false }) => [id, direction, kind, multiple]).sort(),
    state: state.map(({ id, type }) => [id, type]).sort(),
  });
  const outlines = ({ components }) => components.map(outline).sort((a, b) => a.name.localeCompare(b.name));

  test("has the standard's version, types, ports and state", () => {
    expect([library.version, outlines(library)]).toEqual([reference.version, outlines(reference)]);
  });

  test.each(reference.components)("judges the params of $name alike", ({ name, params }) => {
    const type = `${namespace}.${name}`;
    const ours = library.components.find((component) => component.name === name).params;
    if (!params) return expect(ours).toBeUndefined();
    const used = documents.flatMap(({ model }) => model.components.filter((component) => component.type === type));
    expectAgreement(
      ours,
      params,
      [...used.map((component) => component.params ?? {}), ...(moreParams[type] ?? [])],
      1500,
    );
  });
});
