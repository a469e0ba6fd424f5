import { formatProblem } from "../document/problems.ts";
import { inspectModel } from "../libraries/load.ts";
import { loadLibraries } from "../libraries/modules.ts";
import { EXIT } from "./exit.ts";
import { readText } from "./files.ts";
import type { ModelOptions } from "./options.ts";

export async function validate(files: readonly string[], options: ModelOptions & { json?: boolean }): Promise<void> {
  const libraries = await loadLibraries(options.library ?? []);
  const verdicts = files.map((file) => {
    const { model, problems } = inspectModel(readText(file), { file, libraries });
    return { file, valid: model !== undefined, problems };
  });
  if (options.json) console.log(JSON.stringify(verdicts, null, 2));
  else {
    for (const { file, valid, problems } of verdicts) {
      for (const problem of problems) console.error(formatProblem(problem));
      if (valid) console.log(`${file}: valid`);
    }
  }
  if (verdicts.some(({ valid }) => !valid)) process.exitCode = EXIT.badInput;
}
