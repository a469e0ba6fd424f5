import { loadLibraries } from "../libraries/modules.ts";
import type { ModelOptions } from "./options.ts";
import { printReport } from "./print-report.ts";
import { readFolder, writeFiles } from "./result-files.ts";
import type { ObjectiveOptions } from "./run-options.ts";
import { objectiveOf } from "./run-request.ts";

export async function report(
  path: string,
  options: ModelOptions & ObjectiveOptions & { json?: boolean },
): Promise<void> {
  const given = await loadLibraries(options.library ?? []);
  const folder = await readFolder(path);
  try {
    const { manifest } = folder;
    const objective = objectiveOf(manifest.experiment, options) ?? manifest.objective;
    const namespaces = new Set(given.map(({ namespace }) => namespace));
    const stored = manifest.libraries.filter(({ library }) => !namespaces.has(library.namespace));
    const results = folder.report();
    await writeFiles(folder, results, [...given, ...stored.map((definition) => ({ definition }))], objective);
    await printReport(results, { objective, json: options.json });
  } finally {
    await folder.close();
  }
}
