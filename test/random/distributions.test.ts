import { describe, expect, test } from "vitest";
import { distributions, weightsError } from "../../src/random/distributions.ts";
import { Stream } from "../../src/random/stream.ts";

const SAMPLES = 20_000;

type Theory = [name: string, args: number[], mean: number, variance: number, (x: number) => number];

function sample(name: string, args: number[], count = SAMPLES, stream = new Stream(2024, name)): Float64Array {
  const values = Float64Array.from(args);
  expect(distributions[name].domainError(values)).toBeUndefined();
  return new Float64Array(count).map(() => distributions[name].sample(stream, values, 1e6));
}

/** By the power series of the normal integral. */
function normalCdf(z: number): number {
  let sum = 0;
  for (let n = 0, term = z; n < 100; n++, term *= (z * z) / (2 * n + 1)) sum += term;
  return 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

function logFactorial(n: number): number {
  return n < 2 ? 0 : Math.log(n) + logFactorial(n - 1);
}

const poissonMass = (rate: number) => (k: number) => Math.exp(k * Math.log(rate) - rate - logFactorial(k));
const choose = (n: number, k: number) => Math.exp(logFactorial(n) - logFactorial(k) - logFactorial(n - k));

/** With each one's cumulative distribution. */
const continuous: Theory[] = [
  ["uniform", [-1, 5], 2, 3, (x) => (x + 1) / 6],
  ["exponential", [4], 1 / 4, 1 / 16, (x) => 1 - Math.exp(-4 * x)],
  ["normal", [3, 2], 3, 4, (x) => normalCdf((x - 3) / 2)],
  ["lognormal", [1, 0.5], Math.exp(1.125), Math.expm1(0.25) * Math.exp(2.25), (x) => normalCdf(2 * Math.log(x) - 2)],
  ["triangular", [0, 1, 4], 5 / 3, 13 / 18, (x) => (x < 1 ? x ** 2 / 4 : 1 - (4 - x) ** 2 / 12)],
  ["triangular", [0, 0, 1], 1 / 3, 1 / 18, (x) => 1 - (1 - x) ** 2],
  ["weibull", [2, 3], 1.5 * Math.sqrt(Math.PI), 9 * (1 - Math.PI / 4), (x) => 1 - Math.exp(-((x / 3) ** 2))],
  ["gamma", [2, 3], 6, 18, (x) => 1 - Math.exp(-x / 3) * (1 + x / 3)],
  ["gamma", [0.5, 2], 1, 2, (x) => 2 * normalCdf(Math.sqrt(x)) - 1],
  ["beta", [2, 3], 0.4, 0.04, (x) => 6 * x ** 2 - 8 * x ** 3 + 3 * x ** 4],
  ["beta", [0.5, 0.5], 0.5, 0.125, (x) => (2 / Math.PI) * Math.asin(Math.sqrt(x))],
];

/** With each one's probability mass. */
const discrete: Theory[] = [
  ["poisson", [4], 4, 4, poissonMass(4)],
  ["poisson", [620], 620, 620, poissonMass(620)],
  ["binomial", [20, 0.3], 6, 4.2, (k) => choose(20, k) * 0.3 ** k * 0.7 ** (20 - k)],
  ["bernoulli", [0.3], 0.3, 0.21, (k) => (k ? 0.3 : 0.7)],
  ["geometric", [0.25], 3, 12, (k) => 0.25 * 0.75 ** k],
];

function expectMoments(values: Float64Array, mean: number, variance: number): void {
  const moment = (power: number) => values.reduce((sum, x) => sum + (x - mean) ** power, 0) / SAMPLES;
  expect(Math.abs(moment(1))).toBeLessThan(4 * Math.sqrt(variance / SAMPLES));
  expect(Math.abs(moment(2) - variance)).toBeLessThan(4 * Math.sqrt((moment(4) - moment(2) ** 2) / SAMPLES));
}

describe("samples follow theory", () => {
  test.each(continuous)("%s %j: moments and Kolmogorov-Smirnov", (name, args, mean, variance, cumulative) => {
    const values = sample(name, args).sort();
    expectMoments(values, mean, variance);
    const gap = values.reduce((most, x, rank) => Math.max(most, Math.abs(cumulative(x) - (rank + 0.5) / SAMPLES)), 0);
    // The critical value at the 0.1% level.
    expect(gap * Math.sqrt(SAMPLES)).toBeLessThan(1.95);
  });

  test.each(discrete)("%s %j: moments and chi-square", (name, args, mean, variance, mass) => {
    const values = sample(name, args);
    expectMoments(values, mean, variance);
    const counts = new Map<number, number>();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    const cells = [...counts].map(([k, seen]) => [seen, SAMPLES * mass(k)]).filter(([, expected]) => expected >= 5);
    const chiSquare = cells.reduce((sum, [seen, expected]) => sum + (seen - expected) ** 2 / expected, 0);
    expect(cells.reduce((sum, [seen]) => sum + seen, 0)).toBeGreaterThan(0.99 * SAMPLES);
    expect(chiSquare).toBeLessThan(cells.length + 4 * Math.sqrt(2 * cells.length));
  });
});

test.each<[string, number[], number, number]>([
  ["constant", [7], 7, 0],
  ["geometric", [1], 0, 0],
  ["binomial", [0, 0.5], 0, 0],
  ["binomial", [5, 1], 5, 5],
  ["bernoulli", [0], 0, 1],
  ["uniform", [2, 2], 2, 1],
  ["normal", [3, 0], 3, 2],
])("%s %j is always %d and takes %d draws", (name, args, value, draws) => {
  const [stream, twin] = [new Stream(1, "s"), new Stream(1, "s")];
  expect(sample(name, args, 1, stream)[0]).toBe(value);
  for (let draw = 0; draw < draws; draw++) twin.uniform();
  expect(stream.uniform()).toBe(twin.uniform());
});

describe("refusals", () => {
  test.each<[string, number[], string]>([
    ["constant", [Infinity], "a finite value, got Infinity"],
    ["normal", [Number.NaN, 1], "a finite mean, got NaN"],
    ["uniform", [2, 1], "min <= max, got min 2, max 1"],
    ["exponential", [0], "rate > 0, got 0"],
    ["normal", [0, -1], "std >= 0, got -1"],
    ["lognormal", [0, -1], "sigma >= 0, got -1"],
    ["triangular", [0, 5, 4], "min <= mode <= max, got min 0, mode 5, max 4"],
    ["triangular", [1, 1, 1], "min < max, got min 1, max 1"],
    ["weibull", [1, 0], "scale > 0, got 0"],
    ["gamma", [0, 1], "shape > 0, got 0"],
    ["beta", [1, -2], "beta > 0, got -2"],
    ["poisson", [0], "rate > 0, got 0"],
    ["binomial", [2.5, 0.5], "a whole number n >= 0, got 2.5"],
    ["binomial", [2, 1.5], "0 <= p <= 1, got 1.5"],
    ["bernoulli", [-0.1], "0 <= p <= 1, got -0.1"],
    ["geometric", [0], "0 < p <= 1, got 0"],
  ])("%s %j needs %s", (name, args, needs) => {
    expect(distributions[name].domainError(Float64Array.from(args))).toBe(`${name} needs ${needs}`);
  });

  test.each<[string, number[]]>([
    ["poisson", [1e15]],
    ["binomial", [1e15, 0.5]],
  ])("%s %j is past the limit on draws, and draws nothing", (name, args) => {
    const stream = new Stream(1, "s");
    expect(() => sample(name, args, 1, stream)).toThrow("limit of 1000000 draws");
    expect(stream.uniform()).toBe(new Stream(1, "s").uniform());
  });

  test.each<[string, number[]]>([
    ["poisson", [5]],
    ["gamma", [2, 1]],
  ])("%s gives up on a stream that never satisfies it", (name, args) => {
    const stuck = Object.assign(new Stream(1, "s"), { uniform: () => 1, normal: () => -100 });
    expect(() => sample(name, args, 1, stuck)).toThrow(`the ${name} sampler found no value in 10000 rounds`);
  });

  test("weights are finite, not negative and not all zero", () => {
    expect(weightsError([0, 2])).toBeUndefined();
    expect(weightsError([1, -1])).toBe("weights must be finite and >= 0, got -1");
    expect(weightsError([Number.NaN])).toBe("weights must be finite and >= 0, got NaN");
    expect(weightsError([0, 0])).toBe("weights must have a finite total > 0, got 0");
    expect(weightsError([1e308, 1e308])).toBe("weights must have a finite total > 0, got Infinity");
  });
});
