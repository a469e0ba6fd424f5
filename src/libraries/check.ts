import { checkLibraryDefinition } from "../document/check.ts";
import { defaultLimits } from "../document/limits.ts";
import { DocumentError, Problems } from "../document/problems.ts";
import { readDocument } from "../document/read.ts";
import type { LibraryDefinition } from "../document/types.ts";
import type { Library } from "../prepare/library.ts";
import { builtInLibraries } from "./index.ts";

/** Namespaces that the standard keeps for itself. Every engine has their types. */
export const standardNamespaces: readonly string[] = ["core", "des", "sd", "abm"];

const checked = new WeakSet<LibraryDefinition>(builtInLibraries.map(({ definition }) => definition));

/** Reads somebody else's library definition, as JSON text or an object. Throws a `DocumentError` that names `file`. */
export function readDefinition(source: string | object, file: string): LibraryDefinition {
  const problems = new Problems();
  const { value, locate } = readDocument(source, { file, limits: defaultLimits }, problems);
  const isModel = typeof value === "object" && value !== null && "model" in value;
  if (isModel) problems.error("not-a-library", [], "this is a model, not a library definition");
  const definition = problems.hasErrors ? undefined : checkLibraryDefinition(value, problems);
  const namespace = definition?.library.namespace ?? "";
  if (standardNamespaces.includes(namespace) || builtInLibraries.some((own) => own.namespace === namespace)) {
    const message = `the namespace \`${namespace}\` is reserved`;
    problems.error("reserved-namespace", ["library", "namespace"], message, "give the library one of its own");
  }
  if (!definition || problems.hasErrors) throw new DocumentError(locate(problems.list));
  checked.add(definition);
  return definition;
}

/** Throws a `DocumentError` unless the libraries are sound and can be used together. `files` say where each is from. */
export function checkLibraries(libraries: readonly Library[], files: readonly string[] = []): void {
  const owners = new Map<string, number>();
  libraries.forEach((library, index) => {
    const file = files[index] ?? `library ${library?.namespace ?? index + 1}`;
    if (!isLibrary(library)) {
      const fix = "make one with `defineLibrary`, or from JSON with `libraryOfDefinition`";
      throw libraryError(file, "not-a-library", "this is not a library", fix);
    }
    if (!checked.has(library.definition)) readDefinition(library.definition, file);
    checked.add(library.definition);
    const owner = owners.get(library.namespace) ?? index;
    if (libraries[owner] !== library) {
      const message = `two libraries have the namespace \`${library.namespace}\``;
      throw libraryError(file, "duplicate-namespace", message, `leave out this one or ${files[owner] ?? "the other"}`);
    }
    owners.set(library.namespace, owner);
  });
}

export function isLibrary(value: unknown): value is Library {
  const { definition, types } = (value ?? {}) as Partial<Library>;
  return typeof definition === "object" && Array.isArray(types);
}

export function libraryError(file: string, code: string, message: string, fix?: string): DocumentError {
  return new DocumentError([{ severity: "error", code, message, pointer: "", file, ...(fix && { fix }) }]);
}

/** The built-in libraries and then `others`, which are checked. */
export function withBuiltIns(others: readonly Library[] = []): Library[] {
  checkLibraries(others);
  return [...new Set([...builtInLibraries, ...others])];
}
