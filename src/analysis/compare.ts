import { ALPHA, type Estimate, estimate } from "./estimate.ts";
import { type Figure, figureValue } from "./figures.ts";
import type { ScenarioReport } from "./report.ts";
import { criticalValue, twoSidedTail } from "./student.ts";

export type Goal = "minimise" | "maximise";

/** The figure by which scenarios are judged, and which way is better. */
export interface Objective extends Figure {
  goal: Goal;
}

/** The mean of one scenario less that of another, with an interval corrected for the other comparisons made with it. */
export interface Difference {
  scenario: number;
  baseline: number;
  difference: number;
  /** Null, like `pValue`, when a scenario has fewer than two runs. */
  halfWidth: number | null;
  /** Corrected likewise. */
  pValue: number | null;
  significant: boolean;
  /** Runs that share their seeds are compared pair by pair; others by Welch's method. */
  method: "paired" | "welch";
}

export interface Ranking {
  /** The index of the scenario with the best mean; of equals, the first. */
  leader: number;
  /** Each other scenario against the leader, the nearest first. */
  differences: Difference[];
  /** Those of `differences` that are not significant. With 95% confidence, the best is the leader or one of these. */
  rivals: Difference[];
}

/** Beyond this many scenarios, a list of all pairs is too long to read and grows faster than the sweep. */
const MOST_SCENARIOS_FOR_ALL_PAIRS = 12;

interface Sample extends Estimate {
  index: number;
  bySeed: Map<number, number>;
}

/** Compares every scenario with the best one. There is no ranking unless two scenarios have a value of the figure. */
export function rankScenarios(scenarios: readonly ScenarioReport[], objective: Objective): Ranking | undefined {
  const sign = objective.goal === "minimise" ? 1 : -1;
  const samples = samplesOf(scenarios, objective).sort((a, b) => sign * (a.mean - b.mean));
  if (samples.length < 2) return undefined;
  const [leader, ...others] = samples;
  // The true best is wrongly ruled out only if one of the others beats it by chance, so those are all the tests to
  // correct for (Gupta's subset selection). In a large sweep that is far sharper than correcting for every pair.
  const differences = others.map((other) => compare(other, leader, others.length));
  return { leader: leader.index, differences, rivals: differences.filter(({ significant }) => !significant) };
}

/**
 * All pairs of scenarios in a small sweep; in a large one, each against the lowest and against the highest. The
 * intervals hold together with 95% confidence.
 */
export function compareScenarios(scenarios: readonly ScenarioReport[], figure: Figure): Difference[] {
  const samples = samplesOf(scenarios, figure);
  const ordered = samples.toSorted((a, b) => a.mean - b.mean);
  const baselines = samples.length > MOST_SCENARIOS_FOR_ALL_PAIRS ? [ordered[0], ordered[ordered.length - 1]] : samples;
  // Every pair counts, even where fewer are listed: the data chose the baselines, so any pair might have been.
  const pairs = (samples.length * (samples.length - 1)) / 2;
  const remaining = new Set(samples);
  return baselines.flatMap((baseline) => {
    remaining.delete(baseline);
    return [...remaining].map((sample) => compare(sample, baseline, pairs));
  });
}

/** Whether the scenarios were run with common random numbers. */
export function sharesSeeds([first, second]: readonly ScenarioReport[]): boolean {
  const seeds = new Set(first.runs.map(({ seed }) => seed));
  return second?.runs.some(({ seed }) => seeds.has(seed)) ?? false;
}

function samplesOf(scenarios: readonly ScenarioReport[], figure: Figure): Sample[] {
  return scenarios.flatMap(({ index, runs }) => {
    const bySeed = new Map<number, number>();
    for (const run of runs) {
      const value = figureValue(run, figure);
      if (value !== undefined) bySeed.set(run.seed, value);
    }
    return bySeed.size > 0 ? [{ index, bySeed, ...estimate([...bySeed.values()]) }] : [];
  });
}

/** Corrects by Bonferroni's method for being one of so many `tests`. */
function compare(sample: Sample, baseline: Sample, tests: number): Difference {
  const { difference, error, degrees, method } = paired(sample, baseline) ?? welch(sample, baseline);
  const judged = (halfWidth: number | null, pValue: number | null): Difference => {
    const significant = halfWidth !== null && Math.abs(difference) > halfWidth;
    return { scenario: sample.index, baseline: baseline.index, difference, method, halfWidth, pValue, significant };
  };
  if (error === null) return judged(null, null);
  if (error === 0) return judged(0, difference === 0 ? 1 : 0);
  const halfWidth = criticalValue(ALPHA / tests, degrees) * error;
  return judged(halfWidth, Math.min(tests * twoSidedTail(difference / error, degrees), 1));
}

interface Contrast extends Pick<Difference, "difference" | "method"> {
  /** The standard error of the difference. */
  error: number | null;
  degrees: number;
}

function paired(sample: Sample, baseline: Sample): Contrast | undefined {
  const differences: number[] = [];
  for (const [seed, value] of sample.bySeed) {
    const partner = baseline.bySeed.get(seed);
    if (partner !== undefined) differences.push(value - partner);
  }
  if (differences.length === 0) return undefined;
  const { n, mean, std } = estimate(differences);
  return { difference: mean, error: std === null ? null : std / Math.sqrt(n), degrees: n - 1, method: "paired" };
}

function welch(a: Sample, b: Sample): Contrast {
  const difference = a.mean - b.mean;
  if (a.std === null || b.std === null) return { difference, error: null, degrees: 0, method: "welch" };
  const first = (a.std * a.std) / a.n;
  const variance = first + (b.std * b.std) / b.n;
  const share = first / variance;
  const degrees = 1 / ((share * share) / (a.n - 1) + ((1 - share) * (1 - share)) / (b.n - 1));
  return { difference, error: Math.sqrt(variance), degrees, method: "welch" };
}
