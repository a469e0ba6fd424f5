/** JSON Schema as forms and renaming need it: with references followed, and the standard's own shapes recognised. */
import { isObject, stepsOf, valueAt } from "../../src/document/json.ts";
import { fits } from "../../src/document/json-schema/validator.ts";
import { type modelDefinitions, modelHeading, modelSchema } from "../../src/document/schemas/model.ts";

interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  const?: unknown;
  enum?: unknown[];
  pattern?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  minProperties?: number;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
}

export interface Form extends Schema {
  /** Which of the model schema's definitions this is, if any. */
  kind?: keyof typeof modelDefinitions;
  /** The schema that its local references point into. */
  root: object;
}

export function formOf(schema: unknown, root = schema as object): Form {
  const { $ref, ...own }: Schema = isObject(schema) ? schema : {};
  if ($ref === undefined) return { ...own, root };
  const [address, pointer = ""] = $ref.split("#");
  const file = address && modelHeading.$id.endsWith(address) ? modelSchema : root;
  const steps = stepsOf(pointer);
  const kind = file === modelSchema ? (steps[1] as Form["kind"]) : undefined;
  return { ...formOf(valueAt(file, steps), file), ...own, ...(kind && { kind }) };
}

export function standardForm(kind: NonNullable<Form["kind"]>): Form {
  return formOf({ $ref: `#/$defs/${kind}` }, modelSchema);
}

/** The form of a property or an item. */
export function memberOf(form: Form, key: string | number): Form {
  const schema =
    typeof key === "number"
      ? (form.prefixItems?.[key] ?? form.items)
      : (valueAt(form.properties, [key]) ?? form.additionalProperties);
  return formOf(schema, form.root);
}

export function keyFormOf(form: Form): Form {
  return formOf(form.propertyNames, form.root);
}

export function branchesOf(form: Form): Form[] {
  return (form.anyOf ?? form.oneOf ?? []).map((branch) => formOf(branch, form.root));
}

/** The property whose constant value tells one branch of a union from the others. */
export function tagOf(form: Form): [key: string, value: unknown] | undefined {
  const found = Object.entries(form.properties ?? {}).find(([, member]) => member.const !== undefined);
  return found && [found[0], found[1].const];
}

/** The branch of a union that a value is meant to be, however unfinished it is. */
export function branchFor(form: Form, value: unknown): Form | undefined {
  return branchesOf(form).find((branch) => resembles(branch, value));
}

function resembles(form: Form, value: unknown): boolean {
  if (branchesOf(form).length > 0) return branchFor(form, value) !== undefined;
  if (form.const !== undefined) return form.const === value;
  if (form.enum) return form.enum.includes(value);
  if (!isObject(value)) {
    const type = Array.isArray(value) ? "array" : typeof value;
    return [form.type].flat().some((allowed) => (allowed === "integer" ? "number" : allowed) === type);
  }
  const tag = tagOf(form);
  if (tag) return value[tag[0]] === tag[1];
  return form.type === "object" && (form.required ?? []).every((key) => Object.hasOwn(value, key));
}

interface Demands {
  required: Set<string>;
  forbidden: Set<string>;
}

/** Which properties an object must and must not have, given the choices that it already holds. */
export function demandsOn(form: Schema, value: unknown): Demands {
  const demands: Demands = { required: new Set(), forbidden: new Set() };
  const apply = (schema: Schema | undefined): void => {
    if (!schema) return;
    for (const key of schema.required ?? []) demands.required.add(key);
    for (const { required, properties } of schema.not?.anyOf ?? [schema.not ?? {}]) {
      if (required?.length === 1 && !properties) demands.forbidden.add(required[0]);
    }
    schema.allOf?.forEach(apply);
    if (schema.if) apply(fits(schema.if, value ?? {}) ? schema.then : schema.else);
  };
  apply(form);
  return demands;
}
