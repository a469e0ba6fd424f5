import { expect, test } from "vitest";
import { compareScenarios, rankScenarios } from "../../src/analysis/compare.ts";
import { failedRun, reportOf, runsWithMeans } from "./fixtures.ts";

const wait = { output: "wait", statistic: "mean" };
const independent = (...samples) => reportOf(samples.map((means, k) => runsWithMeans(means, 1000 * k))).scenarios;
const common = (...samples) => reportOf(samples.map((means) => runsWithMeans(means))).scenarios;

// Cushny and Peebles's extra hours of sleep, from Student (1908), with the figures that R's t.test gives for them.
const sleep = [
  [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2],
  [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
];

test("independent runs are compared by Welch's method", () => {
  const [found] = compareScenarios(independent(...sleep), wait);
  expect(found).toMatchObject({ scenario: 1, baseline: 0, method: "welch", significant: false });
  expect(found.difference + found.halfWidth).toBeCloseTo(3.3654832, 6);
  expect(found.pValue).toBeCloseTo(0.07939, 5);
});

test("runs that share seeds are compared in pairs", () => {
  const [found] = compareScenarios(common(...sleep), wait);
  expect(found).toMatchObject({ method: "paired", significant: true });
  expect(found.difference + found.halfWidth).toBeCloseTo(2.4598858, 6);
  expect(found.pValue).toBeCloseTo(0.002833, 6);
});

test("a failed run takes only its own pair out", () => {
  const runs = [runsWithMeans([1, 50, 3]), runsWithMeans([2, 0, 4]).with(1, failedRun(2, "broke"))];
  expect(compareScenarios(reportOf(runs).scenarios, wait)).toMatchObject([{ difference: 1, halfWidth: 0 }]);
});

test("a third scenario triples each p-value", () => {
  const differences = compareScenarios(common(...sleep, sleep[0]), wait);
  expect(differences).toHaveLength(3);
  expect(differences[0].pValue).toBeCloseTo(3 * 0.002833, 5);
});

test("the ranking names the leader and those that cannot be told from it", () => {
  const scenarios = independent([9, 10, 11, 10], [1, 2, 3, 2], [1.5, 2, 3, 2]);
  expect(rankScenarios(scenarios, { ...wait, goal: "minimise" })).toMatchObject({
    leader: 1,
    rivals: [{ scenario: 2 }],
  });
  expect(rankScenarios(scenarios, { ...wait, goal: "maximise" })).toMatchObject({ leader: 0, rivals: [] });
});

test("a ranking is corrected for the comparisons with its leader only", () => {
  const { differences } = rankScenarios(common(...sleep, sleep[1]), { ...wait, goal: "minimise" });
  expect(differences[0].pValue).toBeCloseTo(2 * 0.002833, 5);
});

test("single runs are ranked, but never called significant", () => {
  const { rivals } = rankScenarios(independent([1], [100]), { ...wait, goal: "minimise" });
  expect(rivals).toMatchObject([{ difference: 99, halfWidth: null, pValue: null }]);
});

test("a large sweep is compared with its extremes only", () => {
  const differences = compareScenarios(independent(...Array.from({ length: 2000 }, (_, k) => [k, k + 1])), wait);
  expect(differences).toHaveLength(1999 + 1998);
  expect(new Set(differences.map(({ baseline }) => baseline))).toEqual(new Set([0, 1999]));
});
