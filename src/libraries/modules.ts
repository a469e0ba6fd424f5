import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf } from "../document/problems.ts";
import { type Library, libraryOfDefinition } from "../prepare/library.ts";
import { checkLibraries, isLibrary, libraryError, readDefinition } from "./check.ts";

/** What is plainly meant as a file, and so is never looked for among packages. */
const FILE_NAME = /^[./\\]|:|^[^/]*\.(json|[cm]?[jt]s)$/i;

/**
 * Loads the libraries that the user named, each by a path or a package name, both from the working folder. Each is a
 * module whose default export is a library, or a JSON definition alone. Throws a `DocumentError` that names the one
 * at fault.
 */
export async function loadLibraries(modules: readonly string[]): Promise<Library[]> {
  const names = [...new Set(modules)];
  const libraries: Library[] = [];
  for (const name of names) libraries.push(await loadLibrary(name));
  checkLibraries(libraries, names);
  return libraries;
}

async function loadLibrary(name: string): Promise<Library> {
  let content: string | Record<string, unknown>;
  try {
    const file = await findFile(name);
    content = /\.json$/i.test(file) ? readFileSync(file, "utf8") : await import(pathToFileURL(file).href);
  } catch (cause) {
    const message = `cannot load this library: ${messageOf(cause)}`;
    throw libraryError(name, "library-load", message, fixFor(cause));
  }
  if (typeof content === "string") return libraryOfDefinition(readDefinition(content, name));
  if (isLibrary(content.default)) return content.default;
  const fix = "end it with `export default defineLibrary({ ... })`";
  throw libraryError(name, "not-a-library", "this module's default export is not a library", fix);
}

export async function findFile(name: string): Promise<string> {
  if (statSync(name, { throwIfNoEntry: false })?.isFile()) return resolve(name);
  if (!FILE_NAME.test(name)) {
    const { moduleResolve } = await import("import-meta-resolve");
    try {
      return fileURLToPath(moduleResolve(name, pathToFileURL(`${process.cwd()}/`), new Set(["node", "import"])));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    }
  }
  if (existsSync(name)) throw new Error("it is a folder, so name the module in it");
  throw new Error(FILE_NAME.test(name) ? "there is no such file" : "there is no such file or installed package");
}

function fixFor(cause: unknown): string | undefined {
  const { code, message } = (cause ?? {}) as NodeJS.ErrnoException;
  if (code === "ERR_UNKNOWN_FILE_EXTENSION") return "a library is JavaScript or JSON, so compile TypeScript first";
  if (code === "ERR_MODULE_NOT_FOUND" && message.includes("'osdl'")) return "run `npm install osdl` in its folder";
  return cause instanceof SyntaxError ? "`node --check` shows the place" : undefined;
}
