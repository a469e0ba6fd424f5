import { exp, ln } from "../numerics/elementary.ts";

// Student's t distribution for any positive degrees of freedom, whole or not. It is built on the engine's own `ln` and
// `exp`, so an interval has the same bits on every host.

const LN_ROOT_PI = 0.5723649429247001;

/** The chance that a t variate lies further than `t` from zero, on either side. */
export function twoSidedTail(t: number, degrees: number): number {
  if (t === 0) return 1;
  return Number.isFinite(t * t) ? exp(lnTail(Math.abs(t), degrees)) : 0;
}

/** The t whose `twoSidedTail` is `alpha`: with 0.05, the multiplier of a 95% interval. */
export function criticalValue(alpha: number, degrees: number): number {
  // The tail's logarithm is concave in ln t, so Newton's method converges there from any start.
  const goal = ln(alpha);
  let t = Math.sqrt(-2 * goal);
  let step: number;
  do {
    const tail = lnTail(t, degrees);
    step = (tail - goal) / (2 * exp(lnScaledDensity(t, degrees) - tail));
    t *= exp(step);
  } while (Math.abs(step) > 1e-8);
  return t;
}

/** The tail is the incomplete beta function I(x; degrees / 2, 1 / 2) at x = degrees / (degrees + t^2). */
function lnTail(t: number, degrees: number): number {
  const half = degrees / 2;
  const square = t * t;
  const x = degrees / (degrees + square);
  const front = lnScaledDensity(t, degrees);
  if (x < (half + 1) / (half + 2.5)) return front + ln(betaFraction(x, half, 0.5) / half);
  return ln(1 - 2 * exp(front) * betaFraction(square / (degrees + square), 0.5, half));
}

/** One interval asks for the density many times, all with the same degrees of freedom. */
let latest = { degrees: Number.NaN, halfStep: Number.NaN };

/** The logarithm of t times the density at t. */
function lnScaledDensity(t: number, degrees: number): number {
  const power = ((degrees + 1) / 2) * lnOnePlus((t * t) / degrees);
  if (degrees !== latest.degrees) latest = { degrees, halfStep: lnGammaHalfStep(degrees / 2) };
  return ln(t / Math.sqrt(degrees)) + latest.halfStep - LN_ROOT_PI - power;
}

/** ln(Gamma(a + 1/2) / Gamma(a)): the asymptotic series, after the recurrence has carried `a` to where it is exact. */
function lnGammaHalfStep(a: number): number {
  if (a < 24) return lnGammaHalfStep(a + 1) - ln((a + 0.5) / a);
  const s = 1 / (a * a);
  return ln(a) / 2 - (1 / 8 - s * (1 / 192 - s * (1 / 640 - (s * 17) / 14336))) / a;
}

/** ln(1 + x), without losing the digits of a small x. */
function lnOnePlus(x: number): number {
  const sum = 1 + x;
  return sum === 1 ? x : ln(sum) * (x / (sum - 1));
}

/** The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let upper = 1;
  let lower = 0;
  let fraction = 1;
  const extend = (term: number): number => {
    lower = 1 / (1 + term * lower);
    upper = 1 + term / upper;
    fraction *= upper * lower;
    return upper * lower;
  };
  for (let m = 0; ; m++) {
    const odd = extend((-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)));
    const even = extend(((m + 1) * (b - m - 1) * x) / ((a + 2 * m + 1) * (a + 2 * m + 2)));
    if (!(Math.abs(odd * even - 1) > 1e-14)) return 1 / fraction;
  }
}
