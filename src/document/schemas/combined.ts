import { catalogueOf } from "../checks/components.ts";
import type { JsonObject } from "../json.ts";
import { fits } from "../json-schema/validator.ts";
import { type Schema, subschemasOf } from "../json-schema/vocabulary.ts";
import type { LibraryDefinition } from "../types.ts";
import { modelHeading, modelSchema } from "./model.ts";

/** Not the standard's own, which an editor may already know to mean something else. */
const ID = "urn:osdl:document";

/** The model schema with each type's `params` in it. It refers to nothing outside itself. */
export function combinedSchema(definitions: readonly LibraryDefinition[]): JsonObject {
  const whole = copyOf(modelSchema);
  const $defs = whole.$defs as Record<string, Schema>;
  const types = [...catalogueOf(definitions)];
  $defs.typeName = { anyOf: types.map(([name, { description }]) => ({ const: name, description })) };
  const conditions = types.flatMap(([name, { params }]) => {
    if (!params) return [];
    $defs[name] = embedded(params, name);
    const required = fits(params, {}) ? [] : ["params"];
    return {
      if: { properties: { type: { const: name } }, required: ["type"] },
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
      then: { properties: { params: { $ref: `#/$defs/${name}` } }, required },
    };
  });
  if (conditions.length > 0) $defs.component.allOf = conditions;
  return { ...whole, $id: ID, description: "A simulation model, with the `params` of each type of component." };
}

/** A type's schema, with its references rewritten for its place under `$defs`. */
function embedded(params: object, name: string): Schema {
  const { $schema, ...schema } = copyOf(params);
  const all: Schema[] = [schema];
  for (const each of all) all.push(...subschemasOf(each));
  // Editors follow plain pointers best, but a schema that names its own parts has to stay a resource of its own.
  const namesItsParts = all.some(({ $id, $anchor, $dynamicAnchor }) => $id ?? $anchor ?? $dynamicAnchor);
  for (const each of all) {
    const [address, pointer = ""] = each.$ref?.split("#") ?? [];
    if (address === modelHeading.$id) each.$ref = `${namesItsParts ? ID : ""}#${pointer}`;
    else if (address === "" && !namesItsParts) each.$ref = `#/$defs/${name}${pointer}`;
  }
  return namesItsParts ? { $id: `osdl://${name}/params`, ...schema } : schema;
}

function copyOf(schema: object): Schema {
  return JSON.parse(JSON.stringify(schema));
}
