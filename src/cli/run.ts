import { formatProblem } from "../document/problems.ts";
import type { Scalar } from "../document/types.ts";
import { loadModel } from "../libraries/load.ts";
import { loadLibraries } from "../libraries/modules.ts";
import type { Model } from "../prepare/model.ts";
import { formatDiagnostics, formatTable } from "../render/table.ts";
import { runExperiment } from "../runner/run-experiment.ts";
import { EXIT } from "./exit.ts";
import { readText } from "./files.ts";
import type { ModelOptions } from "./options.ts";

interface RunOptions extends ModelOptions {
  readonly experiment?: string;
  readonly set?: readonly string[];
  readonly seed?: number;
  readonly replications?: number;
  readonly duration?: number;
  readonly crn?: boolean;
  readonly json?: boolean;
}

export async function run(file: string, options: RunOptions): Promise<void> {
  const { seed, replications, duration, crn } = options;
  const model = loadModel(readText(file), { file, libraries: await loadLibraries(options.library ?? []) });
  for (const warning of model.warnings) console.error(formatProblem(warning));
  const parameters = Object.fromEntries((options.set ?? []).map((text) => parameterOf(model, text)));
  const report = runExperiment(
    model.experiment(options.experiment, { parameters, seed, replications, duration, commonRandomNumbers: crn }),
  );
  process.stdout.write(options.json ? `${JSON.stringify(report)}\n` : formatTable(report));
  process.stderr.write(formatDiagnostics(report));
  if (report.status !== "completed") process.exitCode = EXIT.failed;
}

function parameterOf(model: Model, assignment: string): [string, Scalar] {
  const [name, text = ""] = assignment.split(/=(.*)/s);
  const type = model.document.model.parameters?.find((parameter) => parameter.name === name)?.type;
  if (type === "boolean" && (text === "true" || text === "false")) return [name, text === "true"];
  return [name, type === "string" || Number.isNaN(Number(text)) ? text : Number(text)];
}
