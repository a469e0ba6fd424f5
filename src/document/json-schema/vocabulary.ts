import { isObject } from "../json.ts";

/** A JSON Schema (2020-12), with the keywords that are read by name. */
export interface Schema {
  $id?: string;
  $ref?: string;
  $anchor?: string;
  $dynamicAnchor?: string;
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
  required?: string[];
  minProperties?: number;
  properties?: Record<string, Subschema>;
  patternProperties?: Record<string, Subschema>;
  additionalProperties?: Subschema;
  prefixItems?: Subschema[];
  items?: Subschema;
  minItems?: number;
  maxItems?: number;
  minContains?: number;
  maxContains?: number;
  anyOf?: Subschema[];
  oneOf?: Subschema[];
  allOf?: Subschema[];
  not?: Subschema;
  if?: Subschema;
  then?: Subschema;
  else?: Subschema;
  [keyword: string]: unknown;
}

export type Subschema = Schema | boolean;

/** A subschema's keywords. `true`, `false` and an absent one have none. */
export function keywordsOf(subschema: unknown): Schema {
  return isObject(subschema) ? subschema : {};
}

const holdOne = [
  ...["additionalProperties", "propertyNames", "unevaluatedProperties", "items", "contains", "unevaluatedItems"],
  ...["not", "if", "then", "else"],
];
const holdList = ["allOf", "anyOf", "oneOf", "prefixItems"];
const holdByName = ["$defs", "definitions", "properties", "patternProperties", "dependentSchemas"];

export function subschemasOf(schema: Schema): Schema[] {
  return [
    ...holdOne.map((keyword) => schema[keyword]),
    ...[...holdList, ...holdByName].flatMap((keyword) => Object.values(schema[keyword] ?? {})),
  ].filter(isObject);
}

/** The schema of schemas: what each keyword must hold. */
export function metaSchema(): Schema {
  const all = (keywords: string[], schema: Schema): Record<string, Schema> =>
    Object.fromEntries(keywords.map((k) => [k, schema]));
  const self = { $ref: "#" };
  const names = { type: "array", items: { type: "string" } };
  const type = { type: "string", enum: ["null", "boolean", "integer", "number", "string", "array", "object"] };
  const counts = ["Length", "Items", "Contains", "Properties"].flatMap((what) => [`min${what}`, `max${what}`]);
  return {
    type: ["object", "boolean"],
    properties: {
      ...all(holdOne, self),
      ...all(holdList, { type: "array", minItems: 1, items: self }),
      ...all(holdByName, { type: "object", additionalProperties: self }),
      ...all(["$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "pattern"], { type: "string" }),
      ...all(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], { type: "number" }),
      ...all(counts, { type: "integer", minimum: 0 }),
      type: { anyOf: [type, { type: "array", items: type }] },
      enum: { type: "array" },
      multipleOf: { type: "number", exclusiveMinimum: 0 },
      uniqueItems: { type: "boolean" },
      required: names,
      dependentRequired: { type: "object", additionalProperties: names },
    },
  };
}
