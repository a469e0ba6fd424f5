import { type Objective, type Ranking, rankScenarios } from "../analysis/compare.ts";
import { basisOf, type Figure, figureName } from "../analysis/figures.ts";
import type { ExperimentReport, FigureSummary, ScenarioReport } from "../analysis/report.ts";
import { countOf, formatInterval, formatNumber } from "./numbers.ts";

// The wording that the terminal, the page and the studio share. All of it is plain text, not yet escaped.

/** The swept parameters that take more than one value. */
export function varyingParameters(report: ExperimentReport): string[] {
  return (report.spec.sweep ?? []).filter(({ values }) => values.length > 1).map(({ parameter }) => parameter);
}

export function isReplicated(report: ExperimentReport): boolean {
  return report.scenarios.some(({ runs }) => runs.length > 1);
}

/** `servers = 3, policy = fifo`. */
export function scenarioLabel(report: ExperimentReport, index: number, names = varyingParameters(report)): string {
  const { parameters } = report.scenarios[index];
  return names.map((name) => `${name} = ${parameters[name]}`).join(", ");
}

/** `mean`, or `mean per entity`. */
export function statisticLabel(report: ExperimentReport, figure: Figure): string {
  const perEntity = report.scenarios.some(({ runs }) => basisOf(runs, figure) === "entity");
  return perEntity ? `${figure.statistic} per entity` : figure.statistic;
}

/** `waiting.waitTime (mean per entity)`. */
export function figureLabel(report: ExperimentReport, figure: Figure): string {
  return `${figure.output} (${statisticLabel(report, figure)})`;
}

/** A longer summary is indexed, since a table looks up every figure in it. */
const MOST_SEARCHED = 64;
const indexes = new WeakMap<object, Map<string, FigureSummary>>();

export function summaryOf({ summary }: ScenarioReport, figure: Figure): FigureSummary | undefined {
  if (summary.length <= MOST_SEARCHED) {
    return summary.find(({ output, statistic }) => output === figure.output && statistic === figure.statistic);
  }
  const index = indexes.get(summary) ?? new Map(summary.map((entry) => [figureName(entry), entry]));
  indexes.set(summary, index);
  return index.get(figureName(figure));
}

/** `3 scenarios × 30 replications of 480 minutes, warm-up 60, seed 7`. */
export function describeDesign(report: ExperimentReport): string {
  const { spec, scenarios, timeUnit } = report;
  const counts = scenarios.map(({ runs }) => runs.length);
  const fewest = counts.reduce((a, b) => Math.min(a, b));
  const most = counts.reduce((a, b) => Math.max(a, b));
  const sweep = scenarios.length > 1 ? `${countOf(scenarios.length, "scenario")} × ` : "";
  const replications = `${fewest < most ? `${formatNumber(fewest)} to ` : ""}${countOf(most, "replication")}`;
  const warmup = spec.warmup ? `, warm-up ${formatNumber(spec.warmup)}` : "";
  const duration = countOf(spec.duration, timeUnit.replace(/s$/, ""));
  return `${sweep}${replications} of ${duration}${warmup}, seed ${spec.seed ?? 0}`;
}

/** What a reader must know before trusting the figures: runs that are missing from them. */
export function caveats(report: ExperimentReport): string[] {
  const runs = report.scenarios.flatMap((scenario) => scenario.runs);
  const lost = runs.filter((run) => run.status !== "completed").length;
  const notes: string[] = [];
  if (report.status === "cancelled") {
    notes.push(`The experiment was cancelled: the figures rest on ${countOf(runs.length - lost, "finished run")}.`);
  }
  if (lost > 0) {
    const effect = lost < runs.length ? " The figures leave those out, which may bias them." : "";
    notes.push(`${formatNumber(lost)} of ${countOf(runs.length, "run")} did not complete.${effect}`);
  }
  return notes;
}

export interface Verdict extends Ranking {
  /** Whether the leader beats every other scenario with 95% confidence. */
  clear: boolean;
  /** Which scenario leads, and with what value. */
  finding: string;
  /** How sure that is. */
  confidence: string;
}

/** Says which scenario best meets an objective, and how sure that is. */
export function verdictOn(report: ExperimentReport, objective: Objective): Verdict | undefined {
  const ranking = rankScenarios(report.scenarios, objective);
  const value = ranking && summaryOf(report.scenarios[ranking.leader], objective);
  if (!ranking || !value) return undefined;
  const extreme = objective.goal === "minimise" ? "lowest" : "highest";
  const leader = scenarioLabel(report, ranking.leader);
  const finding = `${leader} has the ${extreme} ${figureLabel(report, objective)}: ${formatInterval(value)}.`;
  return { ...ranking, clear: ranking.rivals.length === 0, finding, confidence: confidenceIn(report, ranking) };
}

function confidenceIn(report: ExperimentReport, { differences, rivals }: Ranking): string {
  const { scenario, difference, halfWidth } = rivals[0] ?? differences[0];
  const nearest = scenarioLabel(report, scenario);
  const gap = formatInterval({ mean: Math.abs(difference), halfWidth });
  const others = countOf(rivals.length, "other scenario");
  const unranked = report.scenarios.length - differences.length - 1;
  const omission = unranked > 0 ? ` This leaves out ${countOf(unranked, "scenario")} with no value.` : "";
  if (rivals.length === 0) {
    return `It beats every other scenario with 95% confidence. The nearest, ${nearest}, is ${gap} behind.${omission}`;
  }
  if (halfWidth === null) {
    return `${nearest} is ${gap} behind. If the model is random, one run cannot say how sure that is.${omission}`;
  }
  if (rivals.every((rival) => rival.halfWidth === 0)) return `It ties with ${others}, such as ${nearest}.${omission}`;
  const advice = "More replications may separate them.";
  return `${others} may be as good, at 95% confidence. The nearest, ${nearest}, is ${gap} behind. ${advice}${omission}`;
}

/** The standing of a ranking's leader, in two or three words. */
export function describeLead({ rivals }: Ranking): string {
  if (rivals.length === 0) return "significant";
  if (rivals.every(({ halfWidth }) => halfWidth === null)) return "one run, untested";
  const relation = rivals.every(({ halfWidth }) => halfWidth === 0) ? "ties with" : "too close to";
  return `${relation} ${countOf(rivals.length, "other")}`;
}

/** Quotes each word that a shell would not take literally. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w.,:=/+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}
