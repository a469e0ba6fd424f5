import type { DistributionSpec, Scalar, ScalarValue } from "../document/types.ts";
import type { Given } from "./given.ts";
import { expr, type NumericTerm } from "./terms.ts";

type Argument = Given<ScalarValue>;
type Operand = number | NumericTerm;
type Distribution = Given<DistributionSpec>;

/** The distributions. Those whose arguments are easily mistaken take them by name. */
export const dist = {
  constant: (value: Argument): Distribution => ({ dist: "constant", value }),
  uniform: (min: Argument, max: Argument): Distribution => ({ dist: "uniform", min, max }),
  /** By its `rate`, or by its `mean`, which is one over that. */
  exponential(given: { rate: Argument; mean?: never } | { mean: Operand; rate?: never }): Distribution {
    return { dist: "exponential", rate: given.mean === undefined ? given.rate : expr`1 / ${given.mean}` };
  },
  normal: (mean: Argument, std: Argument): Distribution => ({ dist: "normal", mean, std }),
  /** By the `mu` and `sigma` of its logarithm, or by its own `mean` and `std`. */
  lognormal(given: { mu: Argument; sigma: Argument } | { mean: Operand; std: Operand }): Distribution {
    if ("mu" in given) return { dist: "lognormal", ...given };
    const variance = expr`ln(1 + (${given.std} / ${given.mean})^2)`;
    return { dist: "lognormal", mu: expr`ln(${given.mean}) - ${variance} / 2`, sigma: expr`sqrt${variance}` };
  },
  triangular: (min: Argument, mode: Argument, max: Argument): Distribution => ({ dist: "triangular", min, mode, max }),
  weibull: (given: { shape: Argument; scale: Argument }): Distribution => ({ dist: "weibull", ...given }),
  gamma: (given: { shape: Argument; scale: Argument }): Distribution => ({ dist: "gamma", ...given }),
  beta: (alpha: Argument, beta: Argument): Distribution => ({ dist: "beta", alpha, beta }),
  poisson: (rate: Argument): Distribution => ({ dist: "poisson", rate }),
  binomial: (n: Argument, p: Argument): Distribution => ({ dist: "binomial", n, p }),
  bernoulli: (p: Argument): Distribution => ({ dist: "bernoulli", p }),
  geometric: (p: Argument): Distribution => ({ dist: "geometric", p }),
  /** Each value with its relative chance. */
  discrete(choices: readonly (readonly [value: Scalar, weight: Argument])[]): Distribution {
    return { dist: "discrete", values: choices.map(([value, weight]) => ({ value, weight })) };
  },
  empirical: (samples: readonly number[]): Distribution => ({ dist: "empirical", samples }),
} satisfies Record<DistributionSpec["dist"], unknown>;
