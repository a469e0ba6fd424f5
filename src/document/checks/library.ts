import { checkSchema } from "../json-schema/explain.ts";
import { compileFully } from "../json-schema/validator.ts";
import type { Schema } from "../json-schema/vocabulary.ts";
import { metaSchema } from "../json-schema/vocabulary.ts";
import type { Path, Problems } from "../problems.ts";
import { librarySchema, marks } from "../schemas/library.ts";
import { didYouMean } from "../suggest.ts";
import { type ComponentDefinition, type LibraryDefinition, marksOf } from "../types.ts";
import { quoted } from "../wording.ts";
import { checkUnique } from "./unique.ts";

/** Returns the definition if it is fit to check documents against. Each library file needs its own `problems`. */
export function checkLibraryDefinition(value: unknown, problems: Problems): LibraryDefinition | undefined {
  checkSchema(librarySchema, value, [], problems);
  if (problems.hasErrors) return undefined;
  const definition = value as LibraryDefinition;
  const { components } = definition.library;
  const schemaOfSchemas = metaSchema();
  checkUnique(components, "name", "type", ["library", "components"], problems);
  for (const [index, type] of components.entries()) {
    const path = ["library", "components", index];
    checkUnique(type.ports, "id", "port", [...path, "ports"], problems);
    checkUnique(type.state, "id", "state", [...path, "state"], problems);
    checkMarks(type, [...path, "metadata", "osdl"], problems);
    if (type.params) checkParamsSchema(type.params, schemaOfSchemas, [...path, "params"], problems);
  }
  return problems.hasErrors ? undefined : definition;
}

function checkParamsSchema(schema: object, schemaOfSchemas: object, path: Path, problems: Problems): void {
  try {
    checkSchema(schemaOfSchemas, schema, path, problems);
    if (!problems.hasErrorAt(path)) compileFully(schema);
  } catch (cause) {
    problems.error("invalid-schema", path, `the schema for \`params\` cannot be used: ${(cause as Error).message}`);
  }
}

function checkMarks(type: ComponentDefinition, path: Path, problems: Problems): void {
  checkSchema(marks, marksOf(type), path, problems);
  if (problems.hasErrorAt(path)) return;
  for (const [mark, ids] of Object.entries(marksOf(type))) {
    if (!Array.isArray(ids)) continue;
    const [noun, declared] = markable(type, mark);
    for (const [index, id] of ids.entries()) {
      if (declared.includes(id)) continue;
      const message = `${quoted(type.name)} has no ${noun} ${quoted(id)}`;
      problems.error("unknown-mark", [...path, mark, index], message, didYouMean(id, declared));
    }
  }
}

/** What a mark that lists ids is about, and the ids of that kind that the type has. */
function markable({ ports, params, state = [] }: ComponentDefinition, mark: string): [noun: string, ids: string[]] {
  if (mark.endsWith("Params")) return ["param", Object.keys((params as Schema | undefined)?.properties ?? {})];
  return mark.endsWith("Ports") ? ["port", ports.map(({ id }) => id)] : ["state", state.map(({ id }) => id)];
}
