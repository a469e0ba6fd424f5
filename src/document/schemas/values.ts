import type { Static, TLiteral, TObject, TProperties, TUnsafe } from "typebox/type";
import { closed, local, Type } from "./builders.ts";
import { identifier } from "./names.ts";

export const scalar = Type.Union([Type.Number(), Type.Boolean(), Type.String()]);

/** Any string is one. The mark only tells the builder where it may take an expression. */
type ExpressionText = string & { readonly isExpression?: true };

export const expressionString = Type.Unsafe<ExpressionText>({
  type: "string",
  minLength: 1,
  description: "A formula over parameters, state paths and attributes, such as `2 * line.length`.",
});
export const paramRef = closed({ param: local({ identifier }, { description: "The parameter to read." }) });
export const expression = closed({ expr: local({ expressionString }) });

export const scalarValue = Type.Union([Type.Number(), local({ paramRef }), local({ expression })], {
  description: "A number, a parameter or an expression: nothing random.",
});

function argument(description: string): TUnsafe<Static<typeof scalarValue>> {
  return local({ scalarValue }, { description });
}

function family<const Name extends string, Arguments extends TProperties>(
  name: Name,
  description: string,
  args: Arguments,
): TObject<{ dist: TLiteral<Name> } & Arguments> {
  return closed({ dist: Type.Literal(name), ...args }, { description });
}

const min = argument("The least value.");
const max = argument("The greatest value.");
const shape = argument("The shape, above 0.");
const scale = argument("The scale, above 0.");
const p = argument("The chance that one trial succeeds.");

export const distribution = Type.Union(
  [
    family("constant", "Always the same.", { value: argument("The value.") }),
    family("uniform", "Equally likely anywhere in a range.", { min, max }),
    family("exponential", "The time between arrivals that come at random.", {
      rate: argument("One over the mean."),
    }),
    family("normal", "The bell curve.", { mean: argument("The mean."), std: argument("The standard deviation.") }),
    family("lognormal", "A value whose logarithm is normal.", {
      mu: argument("The mean of the logarithm."),
      sigma: argument("The standard deviation of the logarithm."),
    }),
    family("triangular", "A three-point estimate.", { min, mode: argument("The likeliest value."), max }),
    family("weibull", "A lifetime, with a hazard that rises or falls.", { shape, scale }),
    family("gamma", "A skewed positive value with mean shape times scale.", { shape, scale }),
    family("beta", "A fraction with mean alpha / (alpha + beta).", {
      alpha: argument("Pulls toward 1; above 0."),
      beta: argument("Pulls toward 0; above 0."),
    }),
    family("poisson", "A count of independent occurrences.", { rate: argument("The mean.") }),
    family("binomial", "The successes in n trials.", { n: argument("How many trials."), p }),
    family("bernoulli", "1 for a success, else 0.", { p }),
    family("geometric", "The failures before the first success.", { p }),
    family("discrete", "One of some listed values.", {
      values: Type.Array(
        closed({
          value: scalar,
          weight: Type.Optional(local({ scalarValue }, { default: 1, description: "Its relative chance." })),
        }),
        { minItems: 1, description: "The possible values." },
      ),
    }),
    family("empirical", "One of some observations, each as likely.", {
      samples: Type.Array(Type.Number(), { minItems: 1, description: "The observations." }),
    }),
  ],
  { description: "A random value, drawn afresh at each use." },
);

const computed = [local({ paramRef }), local({ expression }), local({ distribution })] as const;

export const numericValue = Type.Union([Type.Number(), ...computed], {
  description: "A number, a parameter, an expression or a distribution.",
});
export const value = Type.Union([Type.Number(), Type.Boolean(), Type.String(), ...computed], {
  description: "A number, a boolean, literal text, a parameter, an expression or a distribution.",
});
