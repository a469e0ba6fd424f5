import { criticalValue } from "./student.ts";

/** Every interval is a 95% interval. */
export const ALPHA = 0.05;

/** The mean of independent observations. One observation has no spread, so its `std` and `halfWidth` are null. */
export interface Estimate {
  n: number;
  mean: number;
  /** The sample standard deviation. */
  std: number | null;
  /** The half-width of the 95% Student t interval around `mean`. */
  halfWidth: number | null;
}

const multipliers = new Map<number, number>();

/** Estimates the mean of one or more observations. */
export function estimate(values: readonly number[]): Estimate {
  const n = values.length;
  const mean = average(values);
  if (n < 2) return { n, mean, std: null, halfWidth: null };

  let squares = 0;
  for (const value of values) squares += (value - mean) * (value - mean);
  const std = Math.sqrt(squares / (n - 1));
  const multiplier = multipliers.get(n) ?? criticalValue(ALPHA, n - 1);
  multipliers.set(n, multiplier);
  return { n, mean, std, halfWidth: (multiplier * std) / Math.sqrt(n) };
}

/** Equal values give exactly that value, so that a deterministic model shows no spread from rounding. */
export function average(values: readonly number[]): number {
  let sum = 0;
  let allEqual = values.length > 0;
  for (const value of values) {
    sum += value;
    allEqual &&= value === values[0];
  }
  return allEqual ? values[0] : sum / values.length;
}
