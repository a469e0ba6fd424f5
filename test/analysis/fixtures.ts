import { reportExperiment } from "../../src/analysis/report.ts";

/** A completed run whose outputs have the given summary statistics. */
export function runWith(replication, summaries, more = {}) {
  const results = Object.fromEntries(Object.entries(summaries).map(([name, stats]) => [name, { summary: { stats } }]));
  const ending = { status: "completed", reason: "endTime", finalTime: 100 };
  return { replication, seed: replication, ...ending, results, tallies: {}, diagnostics: [], ...more };
}

export function failedRun(replication, message) {
  const diagnostics = [{ code: "component.failure", message, source: "teller", time: 3 }];
  return runWith(replication, {}, { status: "failed", reason: undefined, results: null, diagnostics });
}

/** Runs with these means of `wait`. Scenarios whose runs have the same `firstSeed` share their random numbers. */
export function runsWithMeans(means, firstSeed = 0) {
  return means.map((mean, k) => runWith(k + 1, { wait: { mean } }, { seed: firstSeed + k }));
}

export const summarised = (as, statistics?) => ({ path: "q.x", as, records: [{ type: "summary", statistics }] });

/** The report of one scenario for each list of runs, sweeping `servers` from 1 unless `spec` has its own sweep. */
export function reportOf(runs, spec = {}, options = {}) {
  const sweep = runs.length > 1 ? [{ parameter: "servers", values: runs.map((_, k) => k + 1) }] : undefined;
  const full = { name: "trial", duration: 100, outputs: [summarised("wait")], sweep, ...spec };
  const scenarios = (full.sweep ?? [])
    .reduce((all, { parameter, values }) => all.flatMap((p) => values.map((v) => ({ ...p, [parameter]: v }))), [{}])
    .map((parameters, index) => ({ index, parameters }));
  const document = { osdl: "0.1", model: { name: "bank", components: [], time: { unit: "minutes" } } };
  return reportExperiment({ spec: full, model: { document }, scenarios }, runs, options);
}
