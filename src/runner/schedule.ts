import { figureName, findFigure } from "../analysis/figures.ts";
import { planReplications } from "../analysis/precision.ts";
import { type ExperimentReport, reportExperiment } from "../analysis/report.ts";
import type { Limits } from "../document/limits.ts";
import type { ExperimentSpec, OsdlDocument } from "../document/types.ts";
import { type Scenario, scenarioCountOf, scenarioOf } from "../prepare/experiment.ts";
import type { RunReport } from "../run/report.ts";
import type { Warning } from "./executor.ts";
import { probesOf, proofOfFailure } from "./probes.ts";
import { compareRuns, type ExperimentOptions, type FinishedRun, type RunKey } from "./request.ts";

export const DEFAULT_MAX_REPLICATIONS = 10_000;

/** What a schedule needs to know of an experiment. */
export interface Design {
  readonly spec: ExperimentSpec;
  readonly model: { readonly document: OsdlDocument; readonly limits: Pick<Limits, "runs"> };
}

/**
 * Which runs an experiment wants, which have been handed out, and the reports of those that have finished.
 * What it wants in the end depends on those reports alone, never on the order in which they came.
 */
export class Schedule {
  /** The runs wanted so far, and how many of them have finished, and have finished without completing. */
  readonly counts = { planned: 0, finished: 0, failed: 0 };
  readonly first: RunKey;
  private readonly last: RunKey;
  private readonly cap: number;
  /** By scenario, then by replication less 1. */
  private readonly reports: RunReport[][] = [];
  /** For each scenario, its last replication that is wanted, and the last of its unbroken line of finished ones. */
  private readonly wanted: Float64Array;
  private readonly unbroken: Float64Array;
  private readonly warnings = new Map<number, Warning[]>();
  private readonly probes: readonly RunKey[];
  /** Set once the experiment is given up, and then the only runs that count. */
  private proof: readonly RunKey[] | undefined = undefined;
  /** The next of the runs that were planned from the start. */
  private cursor: RunKey;
  /** Runs that go before the cursor's: handed back, added for precision, or probes. */
  private urgent: RunKey[] = [];
  private isSorted = true;
  private areProbesOut = false;

  constructor(
    private readonly design: Design,
    private readonly options: ExperimentOptions,
    earlier: Iterable<FinishedRun> = [],
  ) {
    const { replications = 1 } = design.spec;
    const { only, keepGoing, maxReplications = DEFAULT_MAX_REPLICATIONS } = options;
    const scenarioCount = scenarioCountOf(design.spec);
    checkOptions(design.spec, options);
    this.first = only ?? { scenario: 0, replication: 1 };
    this.last = only ?? { scenario: scenarioCount - 1, replication: replications };
    this.cursor = this.first;
    this.cap = Math.min(maxReplications, Math.floor(design.model.limits.runs / scenarioCount));
    this.probes = keepGoing || only ? [] : probesOf(scenarioCount, replications);
    this.wanted = new Float64Array(scenarioCount).fill(this.last.replication);
    this.unbroken = new Float64Array(scenarioCount).fill(this.first.replication - 1);
    this.counts.planned = only ? 1 : scenarioCount * replications;
    for (const run of earlier) this.record(run);
  }

  get isDone(): boolean {
    return this.proof !== undefined || this.counts.finished === this.counts.planned;
  }

  /** Hands out up to `count` runs, the earliest first. */
  take(count: number, { ofOneScenario = false } = {}): RunKey[] {
    if (!this.isSorted) this.urgent.sort((a, b) => compareRuns(b, a));
    this.isSorted = true;
    const batch: RunKey[] = [];
    while (batch.length < count && !this.proof) {
      const key = this.urgent.at(-1) ?? this.cursor;
      if (key.scenario > this.last.scenario) break;
      if (ofOneScenario && batch.length > 0 && key.scenario !== batch[0].scenario) break;
      const wasUrgent = this.urgent.pop() !== undefined;
      if (!wasUrgent) this.cursor = after(key, this.last.replication);
      if (!this.reportOf(key) && (wasUrgent || !this.areProbesOut || !includes(this.probes, key))) batch.push(key);
    }
    return batch;
  }

  /** Hands out again those of these runs that have not finished. */
  giveBack(keys: readonly RunKey[]): void {
    for (const key of keys) {
      if (this.reportOf(key)) continue;
      this.urgent.push(key);
      this.isSorted = false;
    }
  }

  reportOf({ scenario, replication }: RunKey): RunReport | undefined {
    return this.reports[scenario]?.[replication - 1];
  }

  /** Whether a report of this run would be news. */
  lacks(key: RunKey): boolean {
    return !this.proof && !this.reportOf(key);
  }

  /** The run that follows a finished one in the report, provided that all before it have finished too. */
  successor(key: RunKey): RunKey | undefined {
    const next = after(key, this.wanted[key.scenario]);
    return next.scenario > this.last.scenario || (this.proof && !includes(this.proof, next)) ? undefined : next;
  }

  /** Returns whether that was the last run that its scenario wants. */
  record({ scenario, run }: FinishedRun): boolean {
    if (!this.lacks({ scenario, replication: run.replication })) return false;
    this.reports[scenario] ??= new Array(this.options.only ? 0 : this.last.replication);
    const reports = this.reports[scenario];
    reports[run.replication - 1] = run;
    if (run.replication > this.wanted[scenario]) return false;
    this.count(run);
    if (run.status !== "completed") this.weighFailure();
    while (reports[this.unbroken[scenario]]) {
      if (++this.unbroken[scenario] === this.wanted[scenario] && !this.extend(scenario)) return true;
    }
    return false;
  }

  /** The finished runs of a scenario that count, in order. */
  runsOf(scenario: number): RunReport[] {
    const { proof } = this;
    return (this.reports[scenario] ?? []).filter(({ replication }) =>
      proof ? includes(proof, { scenario, replication }) : replication <= this.wanted[scenario],
    );
  }

  warningsOf(scenario: number): readonly Warning[] {
    return this.warnings.get(scenario) ?? [];
  }

  report({ cancelled = false } = {}): ExperimentReport {
    const { spec, model } = this.design;
    const scenarios: Scenario[] = [];
    const runs: RunReport[][] = [];
    for (let index = this.first.scenario; index <= this.last.scenario; index++) {
      scenarios.push(scenarioOf(model.document.model, spec, index));
      runs[index] = this.runsOf(index);
    }
    const report = reportExperiment({ spec, model, scenarios }, runs, { cancelled });
    for (const [index, warnings] of this.warnings) report.scenarios[index].warnings.push(...warnings);
    return report;
  }

  private count(run: RunReport): void {
    this.counts.finished++;
    if (run.status !== "completed") this.counts.failed++;
  }

  /** Asks the stopping rule, now that a whole round has finished. Returns whether it added replications. */
  private extend(scenario: number): boolean {
    const { precision = [] } = this.options;
    if (precision.length === 0 || this.proof) return false;
    const { more, shortfalls } = planReplications(this.runsOf(scenario), precision, this.cap);
    const warnings = shortfalls.map((message) => ({ code: "precision.unmet", message }));
    if (warnings.length > 0) this.warnings.set(scenario, warnings);
    this.counts.planned += more;
    for (let added = 0; added < more; added++) {
      const key = { scenario, replication: ++this.wanted[scenario] };
      const earlier = this.reportOf(key);
      if (earlier) this.count(earlier);
      else this.giveBack([key]);
    }
    return more > 0;
  }

  private weighFailure(): void {
    const { probes, counts } = this;
    const firstStatus = this.reportOf(this.first)?.status ?? "completed";
    if (probes.length === 0 || firstStatus === "completed") return;
    if (!this.areProbesOut) this.giveBack(probes.filter((key) => compareRuns(key, this.cursor) >= 0));
    this.areProbesOut = true;
    const proof = proofOfFailure(probes, (key) => this.reportOf(key));
    const total = (this.last.scenario + 1) * this.last.replication;
    if (!proof || proof.length === total) return;
    this.proof = proof;
    Object.assign(counts, { planned: total, finished: proof.length, failed: proof.length });
    const message = `${proof.length} runs all failed in the same way, so the other ${total - proof.length} were given up`;
    this.warnings.clear();
    this.warnings.set(0, [{ code: "experiment.givenUp", message }]);
  }
}

function after({ scenario, replication }: RunKey, replications: number): RunKey {
  return replication < replications
    ? { scenario, replication: replication + 1 }
    : { scenario: scenario + 1, replication: 1 };
}

function includes(keys: readonly RunKey[], key: RunKey): boolean {
  return keys.some((other) => compareRuns(other, key) === 0);
}

/** Throws a `RangeError` for options that do not fit the experiment. */
export function checkOptions(spec: ExperimentSpec, { precision = [], maxReplications, only }: ExperimentOptions): void {
  const isWithin = (value: number, least: number, most: number): boolean =>
    Number.isInteger(value) && value >= least && value <= most;
  for (const target of precision) {
    findFigure(spec, figureName(target));
    if (!(target.relative > 0 && target.relative < 1))
      throw new RangeError(`a precision is a share of the mean between 0 and 1, such as 0.05, not ${target.relative}`);
  }
  const { replications = 1 } = spec;
  if (maxReplications !== undefined && !isWithin(maxReplications, replications, Number.MAX_SAFE_INTEGER)) {
    throw new RangeError(
      `the cap on replications must be a whole number from ${replications} up, as the experiment starts with that many`,
    );
  }
  if (!only) return;
  const lastScenario = scenarioCountOf(spec) - 1;
  if (!isWithin(only.scenario, 0, lastScenario))
    throw new RangeError(`no scenario ${only.scenario}: those of ${spec.name} are numbered 0 to ${lastScenario}`);
  if (!isWithin(only.replication, 1, 2 ** 31)) throw new RangeError(`there is no replication ${only.replication}`);
  if (precision.length > 0) throw new RangeError("one run alone cannot be made to a precision");
}
