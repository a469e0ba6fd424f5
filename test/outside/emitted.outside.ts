import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { loadModel, Run } from "../../dist/index.js";
import { packageRoot } from "../support/scratch.ts";

const standard = process.env.OSDL_STANDARD;
if (!standard) throw new Error("Set OSDL_STANDARD to the folder that holds the standard's data.");

const STEPS = 5000;
const ajv = new Ajv2020({ strict: false });
const [isEvent, isResults] = ["events", "results"].map((name) =>
  ajv.compile(JSON.parse(readFileSync(join(standard, `schemas/osdl.${name}.schema.json`), "utf8"))),
);
const examples = [packageRoot, standard].flatMap((root) =>
  readdirSync(join(root, "examples"))
    .filter((name) => name.endsWith(".osdl.json"))
    .map((name) => [name, join(root, "examples", name)]),
);

test.each(examples)("the events and results of %s pass the standard's schemas", (_, file) => {
  const run = new Run(loadModel(readFileSync(file, "utf8")).experiment(), { trace: true });
  const { trace, results } = JSON.parse(JSON.stringify(run.advance(STEPS) ?? run.stop()));
  expect(trace.filter((event) => !isEvent(event))).toEqual([]);
  expect(isResults(results), ajv.errorsText(isResults.errors)).toBe(true);
});
