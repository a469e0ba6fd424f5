/** What the server offers, which the page and each worker ask for themselves. */
import type { Session } from "../../src/cli/studio/protocol.ts";
import { type Library, libraryOfDefinition } from "../../src/prepare/library.ts";

/** Every script is in assets/, just below the page. */
export function addressOf(path: string): string {
  return import.meta.url.replace(/assets\/[^/]*$/, "") + path.replace(/^\//, "");
}

export const session: Promise<Session> = fetch(addressOf("session.json")).then(async (response) => {
  if (!response.ok) throw new Error(await response.text());
  return response.json();
});

/** Those besides the built-in ones. One whose code the browser cannot load still has its definition. */
export const addedLibraries: Promise<Library[]> = session.then(({ libraries }) =>
  Promise.all(
    libraries.map(async ({ definition, module }) => {
      const loaded = module && (await import(/* @vite-ignore */ addressOf(module)).catch(console.error));
      return loaded ? loaded.default : libraryOfDefinition(definition);
    }),
  ),
);
