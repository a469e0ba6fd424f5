import { checkSchema } from "./json-schema/explain.ts";
import { defaultLimits } from "./limits.ts";
import { DocumentError, Problems } from "./problems.ts";
import { readDocument } from "./read.ts";
import type { Static, TSchema } from "./schema.ts";

/** Reads JSON text of a known shape. Throws a `DocumentError` that places each problem in `file`. */
export function readJson<Schema extends TSchema>(text: string, schema: Schema, file: string): Static<Schema> {
  const problems = new Problems();
  const { value, locate } = readDocument(text, { file, limits: defaultLimits }, problems);
  if (!problems.hasErrors) checkSchema(schema, value, [], problems);
  if (problems.hasErrors) throw new DocumentError(locate(problems.list));
  return value as Static<Schema>;
}
