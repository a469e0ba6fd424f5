import { loadModel } from "../libraries/load.ts";
import { loadLibraries } from "../libraries/modules.ts";
import { diagramSvg } from "../render/diagram/diagram.ts";
import { throwAsUsage } from "./exit.ts";
import { readText, writeOutput } from "./files.ts";
import type { ModelOptions } from "./options.ts";

export async function diagram(file: string, options: ModelOptions & { view?: string; output?: string }): Promise<void> {
  const { library = [], limit: limits, view, output } = options;
  const model = loadModel(readText(file, limits ?? {}), {
    file,
    limits,
    libraries: await loadLibraries(library),
  });
  await writeOutput(await diagramSvg(model, { view }).catch(throwAsUsage), output, file, ...library);
}
