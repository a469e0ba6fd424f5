import { fileURLToPath } from "node:url";
import type { ModelOptions } from "./options.ts";
import { readAssets } from "./studio/assets.ts";
import { shareLibraries } from "./studio/libraries.ts";
import { ModelFile } from "./studio/model-file.ts";
import { serveStudio } from "./studio/server.ts";

export async function studio(
  path: string | undefined,
  { port, library = [] }: ModelOptions & { port?: number },
): Promise<void> {
  const file = path === undefined ? undefined : new ModelFile(path);
  const isNew = file && !file.read();
  const { libraries, modules } = await shareLibraries(library, (warning) => console.error(`warning: ${warning}`));
  const built = readAssets(fileURLToPath(new URL("studio/", import.meta.resolve("osdl"))));
  const { address } = await serveStudio({ assets: new Map([...built, ...modules]), libraries, file, port });
  console.log(address);
  console.error(
    `${isNew ? `${path} will be made when you save. ` : ""}Open that address in a browser. Ctrl-C stops the studio.`,
  );
}
