import { type Objective, rankScenarios } from "../analysis/compare.ts";
import type { ExperimentReport } from "../analysis/report.ts";
import { formatDiagnostics, formatTable } from "../render/table.ts";
import { jsonPieces } from "../runner/text.ts";
import { standardOutput, terminalOf } from "./output.ts";

interface PrintOptions {
  readonly objective?: Objective;
  readonly json?: boolean;
  /** For when standard output carries something else. */
  readonly toStandardError?: boolean;
}

/** The results go to standard output, and their diagnostics to standard error. */
export async function printReport(
  report: ExperimentReport,
  { objective, json, toStandardError }: PrintOptions,
): Promise<void> {
  if (toStandardError) console.error(formatTable(report, { ...terminalOf(process.stderr), objective }).trimEnd());
  else if (!json) await standardOutput().write(formatTable(report, { ...terminalOf(process.stdout), objective }));
  else {
    const ranking = objective && rankScenarios(report.scenarios, objective);
    const output = standardOutput();
    await output.writeAll(jsonPieces({ ...report, objective, ranking }));
    await output.write("\n");
  }
  if (formatDiagnostics(report) !== "") console.error(formatDiagnostics(report, terminalOf(process.stderr)).trimEnd());
}
