import { DocumentError } from "../document/problems.ts";
import { type Inspection, type LoadOptions, type Model, prepareModel } from "../prepare/model.ts";
import { withBuiltIns } from "./check.ts";

/**
 * Checks a document, given as JSON text or as an object, against the built-in libraries and any in the options.
 * It throws only if one of those libraries is itself unsound.
 */
export function inspectModel(source: string | object, options: LoadOptions = {}): Inspection {
  return prepareModel(source, { ...options, libraries: withBuiltIns(options.libraries) });
}

/** Checks and prepares a document. Throws a `DocumentError` that lists all its problems. */
export function loadModel(source: string | object, options: LoadOptions = {}): Model {
  const { model, problems } = inspectModel(source, options);
  if (!model) throw new DocumentError(problems);
  return model;
}
