import type { ExperimentReport } from "../analysis/report.ts";
import type { Experiment } from "../prepare/experiment.ts";
import { Run } from "../run/run.ts";
import type { ExperimentOptions } from "./request.ts";
import { Schedule } from "./schedule.ts";

/** Runs an experiment on this thread, and returns when it has ended. A `Runner` does the same without blocking. */
export function runExperiment(experiment: Experiment, options: ExperimentOptions = {}): ExperimentReport {
  const schedule = new Schedule(experiment, options);
  while (!schedule.isDone) {
    const [{ scenario, replication }] = schedule.take(1);
    const run = new Run(experiment, { scenario, replication, budgets: options.budgets }).run();
    schedule.record({ scenario, run });
  }
  return schedule.report();
}
