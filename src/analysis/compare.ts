import { ALPHA, type Estimate, estimate } from "./estimate.ts";
import { type Figure, figureValue } from "./figures.ts";
import type { ScenarioReport } from "./report.ts";
import { criticalValue, twoSidedTail } from "./student.ts";

export type Goal = "minimise" | "maximise";

/** The figure by which scenarios are judged, and which way is better. */
export interface Objective extends Figure {
  goal: Goal;
}

/** The mean of one scenario less that of another. All the intervals for one figure hold together with 95% confidence. */
export interface Difference {
  scenario: number;
  baseline: number;
  difference: number;
  /** Null, like `pValue`, when a scenario has fewer than two runs. */
  halfWidth: number | null;
  /** Corrected for the number of pairs of scenarios. */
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
  /** Those of `differences` that are not significant. With none, the leader is the best with 95% confidence. */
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
  const differences = others.map((other) => compare(other, leader, samples.length));
  return { leader: leader.index, differences, rivals: differences.filter(({ significant }) => !significant) };
}

/** All pairs of scenarios in a small sweep; in a large one, each against the lowest and against the highest. */
export function compareScenarios(scenarios: readonly ScenarioReport[], figure: Figure): Difference[] {
  const samples = samplesOf(scenarios, figure);
  const ordered = samples.toSorted((a, b) => a.mean - b.mean);
  const baselines = samples.length > MOST_SCENARIOS_FOR_ALL_PAIRS ? [ordered[0], ordered[ordered.length - 1]] : samples;
  const remaining = new Set(samples);
  return baselines.flatMap((baseline) => {
    remaining.delete(baseline);
    return [...remaining].map((sample) => compare(sample, baseline, samples.length));
  });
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

function compare(sample: Sample, baseline: Sample, scenarioCount: number): Difference {
  const { difference, error, degrees, method } = paired(sample, baseline) ?? welch(sample, baseline);
  const pair = { scenario: sample.index, baseline: baseline.index, difference, method };
  if (error === null) return { ...pair, halfWidth: null, pValue: null, significant: false };
  if (error === 0) return { ...pair, halfWidth: 0, pValue: difference === 0 ? 1 : 0, significant: difference !== 0 };

  // Bonferroni over all pairs, even where fewer are shown: the data chose the baseline, so any pair might have been.
  const pairs = (scenarioCount * (scenarioCount - 1)) / 2;
  const halfWidth = criticalValue(ALPHA / pairs, degrees) * error;
  const pValue = Math.min(pairs * twoSidedTail(difference / error, degrees), 1);
  return { ...pair, halfWidth, pValue, significant: Math.abs(difference) > halfWidth };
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
