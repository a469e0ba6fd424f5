import { builtInLibraries } from "../../src/libraries/index.ts";
import { typesOf } from "../../src/prepare/library.ts";
import type { Catalogue } from "../editing/catalogue.ts";
import { addedLibraries } from "../workers/session.ts";

// If the session cannot be had, opening its file says why.
export const libraries = [...builtInLibraries, ...(await addedLibraries.catch(() => []))];
export const definitions = libraries.map(({ definition }) => definition);
export const catalogue: Catalogue = typesOf(libraries);
