/** Starts and steps in the random models are whole numbers of 1/3000. */
export const gridPoint = (start, step, index) => (Math.round(start * 3000) + index * Math.round(step * 3000)) / 3000;

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** The statistics `names` of `[value, weight]` pairs. */
function statistics(names, pairs, total) {
  if (pairs.length === 0) return { count: 0 };
  const values = pairs.map(([value]) => value);
  const last = values.at(-1);
  const average = (term) => sum(pairs.map(([value, weight]) => term(value) * weight)) / total;
  const mean = total === 0 ? last : average((value) => value);
  const levels = [...new Set(values)].sort((a, b) => a - b);
  const weights = levels.map((level) => sum(pairs.filter(([value]) => value === level).map(([, weight]) => weight)));
  const percentile = (rank) =>
    total === 0 ? last : levels.find((_, index) => sum(weights.slice(0, index + 1)) * 100 >= rank * total);
  const known = {
    mean,
    std: total === 0 ? 0 : Math.sqrt(Math.max(average((value) => value * value) - mean * mean, 0)),
    min: Math.min(...values),
    max: Math.max(...values),
    count: values.length,
    sum: sum(values),
    last,
  };
  return Object.fromEntries(
    names.map((name) => [name, known[name] ?? percentile(name === "median" ? 50 : Number(name.slice(1)))]),
  );
}

/** One output. It keeps everything, and works its results out at the end. */
export class Recorder {
  isActive = false;
  observations = [];
  publications = [];
  series = { times: [], values: [] };

  constructor({ path, as, records }) {
    this.path = path;
    this.name = as ?? path;
    this.records = Object.fromEntries(records.map((record) => [record.type, record]));
    this.interval = this.records.timeseries?.interval;
    this.onChange = records.filter(({ type, interval }) => type !== "final" && !interval);
    this.requested = this.records.summary?.statistics ?? ["mean"];
  }

  activate(time, value) {
    this.isActive = true;
    if (value !== undefined) this.observe(time, value);
  }

  observe(time, value) {
    this.observations.push({ time, value });
    if (!this.interval) this.addPoint(time, value);
  }

  addPoint(time, value) {
    this.series.times.push(time);
    this.series.values.push(value);
  }

  results(end, value = null) {
    const { observations, records } = this;
    const pairs = observations.map(({ time, value }, index) => [value, (observations[index + 1]?.time ?? end) - time]);
    return {
      ...(records.summary && {
        summary: { stats: statistics([...this.requested, "last", "count"], pairs, end - observations[0]?.time) },
      }),
      ...(records.timeseries && { timeseries: this.series }),
      ...(records.final && { final: { value } }),
    };
  }

  tally() {
    if (!this.records.summary || !this.path.endsWith(".waitTime")) return undefined;
    const pairs = this.publications.map((value) => [value, 1]);
    return statistics([...this.requested, "count"], pairs, pairs.length);
  }
}
