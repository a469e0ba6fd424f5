import { type ExperimentReport, reportExperiment } from "../analysis/report.ts";
import type { Experiment } from "../prepare/experiment.ts";
import { Run, type RunOptions } from "../run/run.ts";

/** Runs every replication of every scenario on this thread, and returns when the last has ended. */
export function runExperiment(experiment: Experiment, { budgets }: Pick<RunOptions, "budgets"> = {}): ExperimentReport {
  const runs = experiment.scenarios.map(({ index: scenario }) =>
    Array.from({ length: experiment.replications }, (_, index) =>
      new Run(experiment, { scenario, replication: index + 1, budgets }).run(),
    ),
  );
  return reportExperiment(experiment, runs);
}
