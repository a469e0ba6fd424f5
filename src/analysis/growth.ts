import type { ExperimentSpec, OutputSpec } from "../document/types.ts";
import type { RunReport } from "../run/report.ts";
import { average, estimate } from "./estimate.ts";
import { outputName, recorded } from "./figures.ts";
import { criticalValue } from "./student.ts";

/** A doubt about a scenario's figures that no single run reports. */
export interface ScenarioWarning {
  code: string;
  output?: string;
  message: string;
}

/** A queue is known by the names of its state, as a router knows it, so other libraries' queues are covered too. */
const QUEUE_LENGTH = /\.(length|held|waiting)$/;
const QUEUE_WAIT = /\.waitTime$/;
/** A queue that ends shorter than this is not worth a warning, however it got there. */
const SHORTEST_LENGTH = 5;

/** How one run's queue stood at the end, against the time before. */
interface Course {
  last: number;
  mean: number;
  /** The sum of the squares of its changes. */
  variation: number;
  /** `last - mean` as a share of `mean`, had the queue grown at a steady rate since time 0. */
  steadyRise: number;
}

/** Warns of each recorded queue that is still growing when the runs end. */
export function growthWarnings(spec: ExperimentSpec, runs: readonly RunReport[]): ScenarioWarning[] {
  return (spec.outputs ?? []).flatMap((output): ScenarioWarning[] => {
    const isLength = QUEUE_LENGTH.test(output.path);
    if (!isLength && !QUEUE_WAIT.test(output.path)) return [];
    const courses = runs.map((run) => courseOf(run, output, spec.warmup ?? 0)).filter((course) => course !== undefined);
    if (courses.length === 0) return [];
    const overall = averageCourse(courses);
    if (isLength && overall.last < SHORTEST_LENGTH) return [];
    if (!(isLength && outrunsChance(overall, courses.length)) && !risesSteadily(overall, courses)) return [];

    const [last, mean] = [overall.last, overall.mean].map((value) => Number(value.toPrecision(3)));
    const message =
      `${outputName(output)} is still growing at the end (${last}, against ${mean} over time), ` +
      "so its figures depend on the run's length: work may arrive faster than it is served";
    return [{ code: "queue.growing", output: outputName(output), message }];
  });
}

/**
 * The worst that a stable queue can do is wander without drift, as at a load of exactly 1. Then `last - mean` averages
 * 0.46 times the square root of a third of its variation, and scatters by about as much as that root.
 */
function outrunsChance({ last, mean, variation }: Course, runs: number): boolean {
  return last - mean > (0.46 + 1.5 / Math.sqrt(runs)) * Math.sqrt(variation / 3);
}

/** Catches slow, regular growth: nearer to a straight line than the square root by which a stable queue fills. */
function risesSteadily({ mean, steadyRise }: Course, courses: readonly Course[]): boolean {
  const rise = estimate(courses.map((course) => course.last - course.mean));
  if (rise.std === null || rise.mean < 0.7 * steadyRise * mean) return false;
  return rise.mean > (criticalValue(0.002, rise.n - 1) * rise.std) / Math.sqrt(rise.n);
}

function averageCourse(courses: readonly Course[]): Course {
  const of = (key: keyof Course): number => average(courses.map((course) => course[key]));
  return { last: of("last"), mean: of("mean"), variation: of("variation"), steadyRise: of("steadyRise") };
}

/** From the series where there is one, else from the summary, whose `count` is the number of changes, each by 1. */
function courseOf(run: RunReport, output: OutputSpec, warmup: number): Course | undefined {
  const { timeseries, summary } = recorded(run, outputName(output)) ?? {};
  const steadyRise = (run.finalTime - warmup) / (run.finalTime + warmup);
  if (!timeseries || timeseries.times.length < 10 || timeseries.times[0] === run.finalTime) {
    const { last, mean, count } = summary?.stats ?? {};
    return last === undefined || mean === undefined ? undefined : { last, mean, variation: count, steadyRise };
  }
  const { times, values } = timeseries;
  const last = values[values.length - 1];
  let area = last * (run.finalTime - times[times.length - 1]);
  let variation = 0;
  for (let k = 1; k < times.length; k++) {
    const change = values[k] - values[k - 1];
    area += values[k - 1] * (times[k] - times[k - 1]);
    variation += change * change;
  }
  return { last, mean: area / (run.finalTime - times[0]), variation, steadyRise };
}
