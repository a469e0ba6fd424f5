import { cos, ln } from "../../../src/numerics/elementary.ts";

const NAME = /[A-Za-z_][\w.]*/g;
const compiled = new Map();

export const namesIn = (source) => source.match(NAME) ?? [];

/** The random models keep to the expressions that mean the same in JavaScript. */
export function compile(source) {
  if (!compiled.has(source)) {
    const code = source.replace(NAME, (name) => {
      if (name === "time") return "(() => now)";
      return name in Math ? `Math.${name}` : `read("${name}")`;
    });
    compiled.set(source, new Function("read", "now", `return ${code}`));
  }
  return compiled.get(source);
}

export const pick = (stream, count) => Math.min(Math.floor(stream.uniform() * count), count - 1);

export function weightedPick(stream, weights) {
  let rest = weights.reduce((sum, weight) => sum + weight, 0) * stream.uniform();
  for (const [index, weight] of weights.entries()) {
    if (rest < weight) return index;
    rest -= weight;
  }
  return weights.length - 1;
}

export function sample(given, evaluate, stream) {
  if (typeof given === "number") return given;
  if (!given.dist) return evaluate(given.expr ?? given.param);
  const argument = (name) => sample(given[name], evaluate, stream);
  const u = () => stream.uniform();
  return {
    exponential: () => -ln(1 - u()) / argument("rate"),
    uniform: () => argument("min") + (argument("max") - argument("min")) * u(),
    normal: () => argument("mean") + argument("std") * (Math.sqrt(-2 * ln(1 - u())) * cos(2 * Math.PI * u())),
    bernoulli: () => (u() < argument("p") ? 1 : 0),
    empirical: () => given.samples[pick(stream, given.samples.length)],
  }[given.dist]();
}
