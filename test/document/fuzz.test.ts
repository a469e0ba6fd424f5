import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkLibraryDefinition } from "../../src/document/check.ts";
import { Problems } from "../../src/document/problems.ts";
import { schemas } from "../../src/document/schemas/index.ts";
import { bank, bankWith, inspect, shop } from "./fixtures.ts";
import { mutationsOf, wordsIn } from "./mutate.ts";

const ajv = new Ajv2020({ strict: false, ownProperties: true }).addSchema(schemas.model);
const fits = (name, value) => ajv.validate(`${schemas.model.$id}#/$defs/${name}`, value);

const mood = {
  initial: "calm",
  states: [
    { id: "calm", onEnter: [{ type: "set", target: "x", value: { dist: "discrete", values: [{ value: 1 }] } }] },
  ],
  transitions: [{ from: "calm", to: "calm", trigger: { type: "timeout", delay: 1 } }],
};
const documents = mutationsOf([bankWith({ "/model/components/1/params/mood": mood })], wordsIn([schemas.model, shop]));

test("whatever has no error at its path is valid and resolved", () => {
  const holds = (source) => {
    const { document, problems, found } = inspect(JSON.stringify(source));
    for (const { line, message, code } of found) {
      expect(line).toBe(1);
      expect(`${code} ${message}`).not.toMatch(/undefined|\[object|invalid-schema/);
    }
    expect(found.some(({ severity }) => severity === "error")).toBe(problems.hasErrors);
    if (!problems.hasErrors) expect(ajv.validate(schemas.model.$id, document)).toBe(true);
    if (!document) return;
    const { model, experiments } = document;
    const sound = (list, ...path) => (list ?? []).filter((_, index) => !problems.hasErrorAt([...path, index]));
    const typeOf = (component) => shop.library.components.find(({ name }) => component.type === `shop.${name}`);
    for (const parameter of sound(model.parameters, "model", "parameters")) {
      expect(fits("parameterDef", parameter)).toBe(true);
    }
    for (const experiment of sound(experiments, "experiments")) expect(fits("experiment", experiment)).toBe(true);
    for (const component of sound(model.components, "model", "components")) {
      expect(fits("component", component)).toBe(true);
      expect(ajv.validate(typeOf(component).params ?? true, component.params ?? {})).toBe(true);
    }
    for (const connection of sound(model.connections, "model", "connections")) {
      expect(fits("connection", connection)).toBe(true);
      for (const [id, port] of [connection.from.split("."), connection.to.split(".")]) {
        const { ports } = typeOf(model.components.find((component) => component?.id === id));
        expect(ports.map(({ id }) => id)).toContain(port);
      }
    }
  };
  fc.assert(fc.property(documents, holds), { seed: 1, numRuns: 600 });
});

test("damaged text gives a document or placed errors, and is accepted only as JSON.parse reads it", () => {
  const text = JSON.stringify(bank(), null, 1);
  const damage = fc.tuple(
    fc.noBias(fc.nat(text.length)),
    fc.nat(3),
    fc.string({ unit: fc.constantFrom(...'"\\/*,:{}[]-+.e01 \n\r\t\f\v\0\u00A0\u2028\uFEFF”u'), maxLength: 3 }),
  );
  const holds = (edits) => {
    const source = edits.reduce((s, [at, cut, added]) => s.slice(0, at) + added + s.slice(at + cut), text);
    const { document, found } = inspect(source);
    expect(document !== undefined || found.length > 0).toBe(true);
    expect(found.every(({ line, column }) => line >= 1 && column >= 1)).toBe(true);
    if (found.length === 0) expect(document).toEqual(JSON.parse(source.replace(/^\uFEFF/, "")));
  };
  fc.assert(fc.property(fc.array(damage, { maxLength: 2 }), holds), {
    seed: 2,
    numRuns: 600,
  });
});

test("a damaged library gives a definition or errors", () => {
  const holds = (value) => {
    const problems = new Problems();
    expect(checkLibraryDefinition(value, problems) === undefined).toBe(problems.list.length > 0);
  };
  fc.assert(fc.property(mutationsOf([shop], wordsIn(schemas.library)), holds), {
    seed: 3,
    numRuns: 150,
  });
});
