import type { ExperimentSpec } from "../document/types.ts";
import type { RunReport } from "../run/report.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { outputName, recorded } from "./figures.ts";

/** An output that is recorded as a series: at an interval, or with none on every change. */
export interface SeriesOutput {
  output: string;
  interval?: number;
}

/** An output at one time, across the `n` runs that had a value then. */
export interface SeriesPoint extends Estimate {
  time: number;
  /** The middle 80% of the runs lie between these. */
  low: number;
  high: number;
}

interface Trace {
  times: readonly number[];
  values: readonly number[];
  /** The last time at which the run's value is known. */
  end: number;
  /** The index of the first observation that has not been passed yet. */
  next: number;
}

export function seriesOutputs(spec: ExperimentSpec): SeriesOutput[] {
  return (spec.outputs ?? []).flatMap((output) =>
    output.records.flatMap((recorder) =>
      recorder.type === "timeseries" ? [{ output: outputName(output), interval: recorder.interval }] : [],
    ),
  );
}

/**
 * Averages a series across runs, at up to `mostPoints` evenly spaced times: the recorder's own if it has an interval.
 * Between observations a value holds. A run that was stopped early drops out at its end, while one that ran out of
 * events keeps its last value, as nothing could have changed it.
 */
export function meanSeries(runs: readonly RunReport[], series: SeriesOutput, mostPoints = 500): SeriesPoint[] {
  const lastTime = runs.reduce((latest, run) => (run.results ? Math.max(latest, run.finalTime) : latest), 0);
  const traces = runs.flatMap((run): Trace[] => {
    const observed = recorded(run, series.output)?.timeseries;
    const end = run.reason === "quiescent" ? lastTime : run.finalTime;
    return observed && observed.times.length > 0
      ? [{ times: observed.times, values: observed.values, end, next: 0 }]
      : [];
  });
  if (traces.length === 0) return [];
  const times = series.interval === undefined ? evenTimes(traces, mostPoints) : sampledTimes(traces, mostPoints);
  return times.flatMap((time) => {
    const values = advance(traces, time);
    if (values.length === 0) return [];
    const sorted = new Float64Array(values).sort();
    return [{ time, ...estimate(values), low: quantile(sorted, 0.1), high: quantile(sorted, 0.9) }];
  });
}

function evenTimes(traces: readonly Trace[], count: number): number[] {
  const start = traces.reduce((earliest, { times }) => Math.min(earliest, times[0]), Number.POSITIVE_INFINITY);
  const end = traces.reduce((latest, trace) => Math.max(latest, trace.end), start);
  if (end === start) return [start];
  return Array.from({ length: count }, (_, k) => (k === count - 1 ? end : start + ((end - start) * k) / (count - 1)));
}

function sampledTimes(traces: readonly Trace[], most: number): number[] {
  const { times } = traces.reduce((longest, trace) => (trace.times.length > longest.times.length ? trace : longest));
  const last = times.length - 1;
  const stride = Math.max(Math.ceil(last / (most - 1)), 1);
  return times.filter((_, k) => k % stride === 0 || k === last);
}

/** Moves every trace on to `time`, and returns the values of those that have one there. */
function advance(traces: readonly Trace[], time: number): number[] {
  const values: number[] = [];
  for (const trace of traces) {
    while (trace.next < trace.times.length && trace.times[trace.next] <= time) trace.next++;
    if (trace.next > 0 && time <= trace.end) values.push(trace.values[trace.next - 1]);
  }
  return values;
}

function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}
