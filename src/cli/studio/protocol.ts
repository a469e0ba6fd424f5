/** What the studio's page and its server agree on. */
import type { LibraryDefinition } from "../../document/types.ts";

/** The content of `session.json`. Served as static files, the studio has no file and no further libraries. */
export interface Session {
  /** The file that `GET file` reads and `PUT file` writes, each with its version as the entity tag. */
  file?: { name: string; key: string; isWritable: boolean };
  libraries: SharedLibrary[];
}

export interface SharedLibrary {
  definition: LibraryDefinition;
  /** Where its code is, if a browser can load it. */
  module?: string;
}

/** The entity tag of a file that does not exist. */
export const NO_VERSION = '"none"';

export function isXmile(text: string): boolean {
  return text.trimStart().startsWith("<");
}
