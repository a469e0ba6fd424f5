// The samplers that take more than a line. Seeded results depend on the order of every draw and operation here.
import { raise } from "../document/limits.ts";
import { exp, ln, pow } from "../numerics/elementary.ts";
import type { Stream } from "./stream.ts";

const MAX_ROUNDS = 10_000;
/** Larger Poisson rates are sampled in parts, so that `exp(-rate)` stays clear of underflow. */
const POISSON_PART = 500;

export function triangular(stream: Stream, min: number, mode: number, max: number): number {
  const u = stream.uniform();
  return u < (mode - min) / (max - min)
    ? min + Math.sqrt((max - min) * (mode - min) * u)
    : max - Math.sqrt((max - min) * (max - mode) * (1 - u));
}

export function gamma(stream: Stream, shape: number, scale: number): number {
  if (shape >= 1) return scale * marsagliaTsang(stream, shape);
  return scale * marsagliaTsang(stream, shape + 1) * pow(1 - stream.uniform(), 1 / shape);
}

export function beta(stream: Stream, alpha: number, beta: number): number {
  const x = gamma(stream, alpha, 1);
  return x / (x + gamma(stream, beta, 1));
}

export function poisson(stream: Stream, rate: number, maxDraws: number): number {
  if (rate > maxDraws) throw tooManyDraws(`poisson with rate ${rate}`, maxDraws);
  let count = 0;
  let rest = rate;
  for (; rest > POISSON_PART; rest -= POISSON_PART) count += knuth(stream, POISSON_PART);
  return count + knuth(stream, rest);
}

export function binomial(stream: Stream, n: number, p: number, maxDraws: number): number {
  if (n > maxDraws) throw tooManyDraws(`binomial with n ${n}`, maxDraws);
  let successes = 0;
  // Adding the comparison avoids a branch that no processor could predict.
  for (let trial = 0; trial < n; trial++) successes += +(stream.uniform() < p);
  return successes;
}

export function geometric(stream: Stream, p: number): number {
  return p === 1 ? 0 : Math.floor(-stream.exponential() / ln(1 - p));
}

function marsagliaTsang(stream: Stream, shape: number): number {
  const d = shape - 1 / 3;
  const c = 1 / (3 * Math.sqrt(d));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const z = stream.normal();
    const w = 1 + c * z;
    const v = w * w * w;
    if (v <= 0) continue;
    const u = stream.uniform();
    if (u < 1 - 0.0331 * z * z * z * z || ln(u) < 0.5 * z * z + d * (1 - v + ln(v))) return d * v;
  }
  throw gaveUp("gamma");
}

function knuth(stream: Stream, rate: number): number {
  const threshold = exp(-rate);
  let product = 1;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    product *= stream.uniform();
    if (product <= threshold) return round;
  }
  throw gaveUp("poisson");
}

function gaveUp(sampler: string): Error {
  return new Error(`the ${sampler} sampler found no value in ${MAX_ROUNDS} rounds`);
}

function tooManyDraws(what: string, maxDraws: number): Error {
  return new Error(`${what} needs more than the limit of ${maxDraws} draws a sample; ${raise("drawsPerSample")}`);
}
