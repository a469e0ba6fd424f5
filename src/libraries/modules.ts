import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Library } from "../prepare/library.ts";

/** Loads the libraries that the user named. Each module's default export is a library. */
export async function loadLibraries(modules: readonly string[]): Promise<Library[]> {
  return Promise.all(modules.map(async (path) => (await import(pathToFileURL(resolve(path)).href)).default));
}
