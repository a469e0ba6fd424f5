import { compareScenarios } from "../analysis/compare.ts";
import { figureName, figuresOf, figureValue, recorded, recordedFigures } from "../analysis/figures.ts";
import type { ExperimentReport } from "../analysis/report.ts";
import { seriesOutputs } from "../analysis/series.ts";
import type { Scalar } from "../document/types.ts";

// Tidy tables, yielded a line at a time (line end included) so that a large one never has to be held in memory.

type Cell = Scalar | null | undefined;

/** One row for each run, failed ones included, with a column for each figure. */
export function* runsCsv(report: ExperimentReport): Generator<string> {
  const figures = recordedFigures(report.spec);
  const own = ["replication", "seed", "status", "reason", "finalTime", ...figures.map(figureName), "diagnostics"];
  yield header(report, own);
  for (const scenario of report.scenarios) {
    const key = scenarioKey(report, scenario.index);
    for (const run of scenario.runs) {
      const values = figures.map(
        (figure) =>
          figureValue(run, figure) ??
          (figure.statistic === "final" ? recorded(run, figure.output)?.final?.value : null),
      );
      const diagnostics = run.diagnostics.map(({ message }) => message).join("; ");
      yield line([...key, run.replication, run.seed, run.status, run.reason, run.finalTime, ...values, diagnostics]);
    }
  }
}

/** One row for each figure of each scenario. Where `n` is below `runs`, some runs failed or had no value. */
export function* summaryCsv(report: ExperimentReport): Generator<string> {
  yield header(report, ["output", "statistic", "basis", "runs", "n", "mean", "std", "halfWidth"]);
  for (const scenario of report.scenarios) {
    const key = scenarioKey(report, scenario.index);
    for (const { output, statistic, basis, n, mean, std, halfWidth } of scenario.summary) {
      yield line([...key, output, statistic, basis, scenario.runs.length, n, mean, std, halfWidth]);
    }
  }
}

/** One row for each recorded point of each run. */
export function* seriesCsv(report: ExperimentReport): Generator<string> {
  yield header(report, ["replication", "output", "time", "value"]);
  const outputs = seriesOutputs(report.spec);
  for (const scenario of report.scenarios) {
    const key = scenarioKey(report, scenario.index);
    for (const run of scenario.runs) {
      for (const { output } of outputs) {
        const { times, values } = recorded(run, output)?.timeseries ?? { times: [], values: [] };
        const start = [...key, run.replication, output].map(cell).join(",");
        for (let k = 0; k < times.length; k++) yield `${start},${times[k]},${values[k]}\n`;
      }
    }
  }
}

/** One row for each difference between two scenarios in a requested figure. */
export function* comparisonsCsv(report: ExperimentReport): Generator<string> {
  const columns = ["baseline", "difference", "halfWidth", "pValue", "significant", "method"] as const;
  yield header(report, ["output", "statistic", ...columns]);
  for (const figure of figuresOf(report.spec)) {
    for (const difference of compareScenarios(report.scenarios, figure)) {
      const key = scenarioKey(report, difference.scenario);
      yield line([...key, figure.output, figure.statistic, ...columns.map((column) => difference[column])]);
    }
  }
}

/** Every table starts with the scenario and its swept parameters, renamed where one would repeat a column's name. */
function header(report: ExperimentReport, columns: readonly string[]): string {
  const taken = new Set(["scenario", ...columns]);
  const parameters = swept(report).map((name) => (taken.has(name) ? `parameter:${name}` : name));
  return line(["scenario", ...parameters, ...columns]);
}

function scenarioKey(report: ExperimentReport, index: number): Cell[] {
  return [index, ...swept(report).map((name) => report.scenarios[index].parameters[name])];
}

function swept(report: ExperimentReport): string[] {
  return (report.spec.sweep ?? []).map(({ parameter }) => parameter);
}

function line(cells: readonly Cell[]): string {
  return `${cells.map(cell).join(",")}\n`;
}

/** Text that a spreadsheet would take for a formula gets a leading apostrophe; numbers never need one. */
function cell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
