import { describe, it } from "vitest";
import {
  documentOf,
  expectMean,
  exponential,
  final,
  meanAndVariance,
  replicate,
  summary,
} from "../../support/models.ts";

const station = (name, mean, capacity = 1) => ({
  [`${name}Line`]: ["des.queue"],
  [name]: ["des.server", { serviceTime: exponential(1 / mean), capacity }],
});
const ends = (rate) => ({ source: ["des.source", { interarrival: exponential(rate) }], sink: ["des.sink"] });
const overTime = (runs, key) => runs.map(({ results }) => results[key].summary.stats.mean);
const perEntity = (runs, key, statistic = "mean") => runs.map(({ tallies }) => tallies[key][statistic]);
const long = { duration: 200_000, warmup: 5000, replications: 30, seed: 1 };

describe("des against queueing theory", () => {
  it("gives the M/M/1 figures of a pharmacy (Rossetti, example 4.4)", () => {
    const outputs = [summary("tillLine.length"), summary("till.busy"), summary("tillLine.waitTime")];
    const runs = replicate(
      documentOf({ ...ends(1 / 6), ...station("till", 3) }, ["source > tillLine > till > sink"], { ...long, outputs }),
    );
    expectMean(overTime(runs, "tillLine.length"), 0.5, 0.03);
    expectMean(overTime(runs, "till.busy"), 0.5, 0.01);
    expectMean(perEntity(runs, "tillLine.waitTime"), 3, 0.03);
  });

  it("gives the waits of two stations in tandem (Rossetti, example 4.6)", () => {
    const components = { ...ends(1 / 6), ...station("a", 4), ...station("b", 3) };
    const outputs = [summary("aLine.waitTime"), summary("bLine.waitTime")];
    const runs = replicate(documentOf(components, ["source > aLine > a > bLine > b > sink"], { ...long, outputs }));
    expectMean(perEntity(runs, "aLine.waitTime"), 8, 0.05);
    expectMean(perEntity(runs, "bLine.waitTime"), 3, 0.05);
  });

  it("gives Erlang C for 50 servers", () => {
    const outputs = [summary("agentsLine.length"), summary("agentsLine.waitTime", "mean", "p90")];
    const experiment = { duration: 10_000, warmup: 200, replications: 20, seed: 1, outputs };
    const runs = replicate(
      documentOf({ ...ends(48), ...station("agents", 1, 50) }, ["source > agentsLine > agents > sink"], experiment),
    );
    expectMean(overTime(runs, "agentsLine.length"), 16.667, 0.12);
    expectMean(perEntity(runs, "agentsLine.waitTime"), 20.83 / 60, 0.12);
    expectMean(perEntity(runs, "agentsLine.waitTime", "p90"), 58.14 / 60, 0.12);
  });

  it("gives the Pollaczek-Khinchine wait for a gamma service time", () => {
    const components = {
      ...ends(0.5),
      line: ["des.queue"],
      s: ["des.server", { serviceTime: { dist: "gamma", shape: 4, scale: 0.25 } }],
    };
    const runs = replicate(
      documentOf(components, ["source > line > s > sink"], {
        ...long,
        duration: 60_000,
        outputs: [summary("line.waitTime")],
      }),
    );
    expectMean(perEntity(runs, "line.waitTime"), (0.5 * 1.25) / (2 * 0.5), 0.03);
  });

  it("counts Poisson arrivals with a variance equal to their mean", () => {
    const runs = replicate(
      documentOf(ends(1), ["source > sink"], { replications: 5000, outputs: [final("sink.count")] }),
    );
    const counts = runs.map(({ results }) => results["sink.count"].final.value);
    const { mean } = meanAndVariance(counts);
    expectMean(counts, 100, 0.01);
    expectMean(
      counts.map((count) => (count - mean) ** 2),
      100,
    );
  });
});
