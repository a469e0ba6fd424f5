import { DocumentError } from "../document/problems.ts";
import { type Inspection, type LoadOptions, type Model, prepareModel } from "../prepare/model.ts";
import { builtInLibraries } from "./index.ts";

/** Checks a document, given as JSON text or as an object, against the built-in libraries and any in the options. */
export function inspectModel(source: string | object, options: LoadOptions = {}): Inspection {
  const libraries = [...new Set([...builtInLibraries, ...(options.libraries ?? [])])];
  const namespaces = libraries.map((library) => library.namespace);
  const repeated = namespaces.find((namespace, index) => namespaces.indexOf(namespace) < index);
  if (repeated) throw new Error(`two libraries have the namespace \`${repeated}\``);
  return prepareModel(source, { ...options, libraries });
}

/** Checks and prepares a document. Throws a `DocumentError` that lists all its problems. */
export function loadModel(source: string | object, options: LoadOptions = {}): Model {
  const { model, problems } = inspectModel(source, options);
  if (!model) throw new DocumentError(problems);
  return model;
}
