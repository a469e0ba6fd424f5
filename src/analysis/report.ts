import type { ExperimentSpec, OsdlDocument, Scalar } from "../document/types.ts";
import type { RunReport } from "../run/report.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { type Basis, basisOf, type Figure, figureValues, recordedFigures } from "./figures.ts";
import { growthWarnings, type ScenarioWarning } from "./growth.ts";

/** Everything that an experiment found, as plain data: what `osdl run --json` prints. */
export interface ExperimentReport {
  model: string;
  experiment: string;
  /** `failed` when any run did not complete. */
  status: "completed" | "failed" | "cancelled";
  timeUnit: string;
  /** The experiment as it was run, with any overrides applied. */
  spec: ExperimentSpec;
  scenarios: ScenarioReport[];
}

export interface ScenarioReport {
  index: number;
  parameters: Record<string, Scalar>;
  runs: RunReport[];
  /** Each figure that some run has a value of. */
  summary: FigureSummary[];
  warnings: ScenarioWarning[];
}

/** A figure across replications. `n` is below the number of runs when some failed or had no value. */
export interface FigureSummary extends Figure, Estimate {
  basis: Basis;
}

/** What a report needs to know of a prepared experiment. */
export interface ExperimentOutline {
  spec: ExperimentSpec;
  model: { document: OsdlDocument };
  scenarios: readonly Pick<ScenarioReport, "index" | "parameters">[];
}

/** Builds the report from each scenario's finished runs, `runs[scenario.index]`, which may be in any order. */
export function reportExperiment(
  experiment: ExperimentOutline,
  runs: readonly (readonly RunReport[] | undefined)[],
  { cancelled = false } = {},
): ExperimentReport {
  const { spec } = experiment;
  const { name, time } = experiment.model.document.model;
  const scenarios = experiment.scenarios.map((scenario) => reportScenario(spec, scenario, runs[scenario.index] ?? []));
  const failed = scenarios.some((scenario) => scenario.runs.some((run) => run.status !== "completed"));
  const status = cancelled ? "cancelled" : failed ? "failed" : "completed";
  return { model: name, experiment: spec.name, status, timeUnit: time?.unit ?? "ticks", spec, scenarios };
}

export function reportScenario(
  spec: ExperimentSpec,
  { index, parameters }: ExperimentOutline["scenarios"][number],
  finished: readonly RunReport[],
): ScenarioReport {
  // Sums are taken in order of replication, so that their rounding does not depend on which run finished first.
  const runs = finished.toSorted((a, b) => a.replication - b.replication);
  const summary = recordedFigures(spec).flatMap((figure) => {
    const values = figureValues(runs, figure);
    if (values.length === 0) return [];
    // Spreading objects is slow enough to show in a wide sweep.
    const { n, mean, std, halfWidth } = estimate(values);
    return [
      { output: figure.output, statistic: figure.statistic, basis: basisOf(runs, figure), n, mean, std, halfWidth },
    ];
  });
  return { index, parameters, runs, summary, warnings: growthWarnings(spec, runs) };
}
