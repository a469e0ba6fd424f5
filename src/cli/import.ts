import { formatProblem } from "../document/problems.ts";
import { jsonText } from "../render/json.ts";
import { importXmile } from "../xmile/import.ts";
import { readText, writeOutput } from "./files.ts";

export async function importFile(file: string, options: { output?: string }): Promise<void> {
  const { document, warnings } = importXmile(readText(file), { file });
  for (const warning of warnings) console.error(formatProblem(warning));
  await writeOutput(jsonText(document), options.output, file);
}
