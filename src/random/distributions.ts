import { pow } from "../numerics/elementary.ts";
import { beta, binomial, gamma, geometric, poisson, triangular } from "./samplers.ts";
import type { Stream } from "./stream.ts";

/** A distribution whose arguments are all single numbers. `args` holds them in the order of `arguments`. */
export interface Distribution {
  readonly arguments: readonly string[];
  /** Why these arguments are not allowed, if they are not. */
  domainError(args: Float64Array): string | undefined;
  /** Needs arguments in the domain. Throws rather than begin a sample that takes more than `maxDraws` draws. */
  sample(stream: Stream, args: Float64Array, maxDraws: number): number;
}

/** One condition of a domain: its wording, the positions of the arguments that it is about, and its test. */
interface Rule {
  readonly needs: string;
  readonly about: readonly number[];
  holds(args: Float64Array): boolean;
}

const isProbability = (p: number): boolean => p >= 0 && p <= 1;

export const distributions: Readonly<Record<string, Distribution>> = {
  constant: define("constant", ["value"], [], (_, args) => args[0]),
  uniform: define(
    "uniform",
    ["min", "max"],
    [{ needs: "min <= max", about: [0, 1], holds: (args) => args[0] <= args[1] }],
    (stream, args) => args[0] + (args[1] - args[0]) * stream.uniform(),
  ),
  exponential: define("exponential", ["rate"], [positive("rate", 0)], (stream, args) => stream.exponential() / args[0]),
  normal: define(
    "normal",
    ["mean", "std"],
    [nonNegative("std", 1)],
    (stream, args) => args[0] + args[1] * stream.normal(),
  ),
  lognormal: define("lognormal", ["mu", "sigma"], [nonNegative("sigma", 1)], (stream, args) =>
    stream.lognormal(args[0], args[1]),
  ),
  triangular: define(
    "triangular",
    ["min", "mode", "max"],
    [
      { needs: "min <= mode <= max", about: [0, 1, 2], holds: (args) => args[0] <= args[1] && args[1] <= args[2] },
      { needs: "min < max", about: [0, 2], holds: (args) => args[0] < args[2] },
    ],
    (stream, args) => triangular(stream, args[0], args[1], args[2]),
  ),
  weibull: define(
    "weibull",
    ["shape", "scale"],
    [positive("shape", 0), positive("scale", 1)],
    (stream, args) => args[1] * pow(stream.exponential(), 1 / args[0]),
  ),
  gamma: define("gamma", ["shape", "scale"], [positive("shape", 0), positive("scale", 1)], (stream, args) =>
    gamma(stream, args[0], args[1]),
  ),
  beta: define("beta", ["alpha", "beta"], [positive("alpha", 0), positive("beta", 1)], (stream, args) =>
    beta(stream, args[0], args[1]),
  ),
  poisson: define("poisson", ["rate"], [positive("rate", 0)], (stream, args, maxDraws) =>
    poisson(stream, args[0], maxDraws),
  ),
  binomial: define(
    "binomial",
    ["n", "p"],
    [
      { needs: "a whole number n >= 0", about: [0], holds: (args) => Number.isInteger(args[0]) && args[0] >= 0 },
      { needs: "0 <= p <= 1", about: [1], holds: (args) => isProbability(args[1]) },
    ],
    (stream, args, maxDraws) => binomial(stream, args[0], args[1], maxDraws),
  ),
  bernoulli: define(
    "bernoulli",
    ["p"],
    [{ needs: "0 <= p <= 1", about: [0], holds: (args) => isProbability(args[0]) }],
    (stream, args) => +(stream.uniform() < args[0]),
  ),
  geometric: define(
    "geometric",
    ["p"],
    [{ needs: "0 < p <= 1", about: [0], holds: (args) => args[0] > 0 && args[0] <= 1 }],
    (stream, args) => geometric(stream, args[0]),
  ),
};

/** Why these cannot be the weights of a weighted pick, if they cannot. */
export function weightsError(weights: ArrayLike<number>): string | undefined {
  let total = 0;
  for (let index = 0; index < weights.length; index++) {
    const weight = weights[index];
    if (!(weight >= 0 && weight < Infinity)) return `weights must be finite and >= 0, got ${weight}`;
    total += weight;
  }
  return total > 0 && total < Infinity ? undefined : `weights must have a finite total > 0, got ${total}`;
}

function define(name: string, names: string[], rules: Rule[], sample: Distribution["sample"]): Distribution {
  function domainError(args: Float64Array): string | undefined {
    for (let index = 0; index < names.length; index++) {
      if (!Number.isFinite(args[index])) return `${name} needs a finite ${names[index]}, got ${args[index]}`;
    }
    for (const rule of rules) if (!rule.holds(args)) return `${name} needs ${rule.needs}, got ${given(rule, args)}`;
    return undefined;
  }
  function given({ about }: Rule, args: Float64Array): string {
    return about.map((index) => (about.length > 1 ? `${names[index]} ${args[index]}` : args[index])).join(", ");
  }
  return { arguments: names, domainError, sample };
}

function positive(name: string, index: number): Rule {
  return { needs: `${name} > 0`, about: [index], holds: (args) => args[index] > 0 };
}

function nonNegative(name: string, index: number): Rule {
  return { needs: `${name} >= 0`, about: [index], holds: (args) => args[index] >= 0 };
}
