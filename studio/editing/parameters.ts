import type { Path } from "../../src/document/problems.ts";
import type { ExperimentSpec, OsdlDocument, ParameterSpec, Scalar } from "../../src/document/types.ts";
import { constants } from "../../src/expression/functions.ts";
import { exponentOf } from "../../src/render/numbers.ts";
import { type Catalogue, marksFor } from "./catalogue.ts";
import { append, getAt, listAt, mapAt, removeAt, setAt } from "./data.ts";
import { freshName, Refusal } from "./names.ts";
import { numberIn } from "./values.ts";

const MOST_SWEPT_VALUES = 1000;

/** It is the last of the document's parameters. */
export function addParameter(document: OsdlDocument, wanted: string, value: number): OsdlDocument {
  const taken = [...(document.model.parameters ?? []).map(({ name }) => name), ...constants.keys()];
  return append(document, ["model", "parameters"], { name: freshName(wanted, taken), default: value });
}

/** Puts a new parameter in place of the number at `path`, and names it after that place: `server_capacity`. */
export function makeParameter(document: OsdlDocument, path: Path, value: number, catalogue: Catalogue): OsdlDocument {
  const owner = getAt(document, [...path.slice(0, 3), "id"]) ?? "model";
  const key = path.findLast((step) => typeof step === "string");
  const changed = addParameter(document, `${owner}_${key}`.replace(/\W/g, "_"), value);
  const index = listAt(document, ["model", "parameters"]).length;
  const { wholeParams = [] } = marksFor(String(getAt(document, [...path.slice(0, 3), "type"])), catalogue);
  const isWhole = Number.isInteger(value) && wholeParams.includes(String(key));
  const typed = setAt(changed, ["model", "parameters", index, "type"], isWhole ? "integer" : undefined);
  return setAt(typed, path, { param: changed.model.parameters?.[index].name });
}

export function removeParameter(document: OsdlDocument, name: string): OsdlDocument {
  const changed = removeAt(document, ["model", "parameters"], (spec: ParameterSpec) => spec.name === name);
  return mapAt(changed, ["experiments"], (spec: ExperimentSpec) => tryValues(spec, name, []));
}

/** The values that an experiment gives a parameter: none for its default, several for a sweep. */
export function valuesTried(spec: ExperimentSpec, name: string): Scalar[] {
  const fixed = getAt(spec, ["parameters", name]) as Scalar | undefined;
  return spec.sweep?.find(({ parameter }) => parameter === name)?.values ?? (fixed === undefined ? [] : [fixed]);
}

export function tryValues(spec: ExperimentSpec, name: string, values: readonly Scalar[]): ExperimentSpec {
  const { sweep = [] } = spec;
  const found = sweep.findIndex(({ parameter }) => parameter === name);
  const entry = values.length > 1 ? { parameter: name, values } : undefined;
  let changed = setAt(spec, ["sweep", found < 0 ? sweep.length : found], entry);
  changed = setAt(changed, ["parameters", name], values.length === 1 ? values[0] : undefined);
  for (const key of ["sweep", "parameters"] as const) {
    if (changed[key] !== spec[key] && Object.keys(changed[key] ?? {}).length === 0)
      changed = setAt(changed, [key], undefined);
  }
  return changed;
}

/** Reads `2`, `1, 2, 5`, `1 to 5` or `0.5 to 2 by 0.25`. */
export function readValues(text: string, type: ParameterSpec["type"]): Scalar[] {
  const parts = text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
  if (type === "string") return parts;
  return parts.flatMap((part): Scalar[] => {
    if (type === "boolean") {
      if (part !== "true" && part !== "false") throw new Refusal("Write true, false, or both with a comma between.");
      return [part === "true"];
    }
    const [, ...range] = /^(\S+?)\s*(?:to|\.\.)\s*(\S+)(?:\s+by\s+(\S+))?$/.exec(part) ?? [part, part, part];
    const [first, last, step] = [range[0], range[1], range[2] ?? "1"].map(numberIn);
    if (first === undefined || last === undefined || !step || (last - first) / step < 0) {
      throw new Refusal("Write a number, a list such as 1, 2, 5, or a range such as 1 to 9 by 2.");
    }
    const length = Math.floor((last - first) / step + 1e-9) + 1;
    if (length > MOST_SWEPT_VALUES) throw new Refusal(`A range holds at most ${MOST_SWEPT_VALUES} values.`);
    // Enough to keep the digits that were typed, and few enough to drop the error of adding doubles.
    const decimals = Math.min(Math.max(10 - exponentOf(Math.max(Math.abs(first), Math.abs(last))), 0), 100);
    return Array.from({ length }, (_, k) => (k === 0 ? first : Number((first + k * step).toFixed(decimals))));
  });
}
