import { pow } from "./elementary.ts";

/** An exact rational number: a numerator and a positive denominator. */
export type Fraction = readonly [numerator: bigint, denominator: bigint];

/** The decimal that JavaScript prints for a finite number, in lowest terms. */
export function decimalFraction(value: number): Fraction {
  const [digits, exponent = "0"] = String(value).split("e");
  const [whole, decimals = ""] = digits.split(".");
  const numerator = BigInt(whole + decimals);
  const power = Number(exponent) - decimals.length;
  if (power >= 0) return [numerator * 10n ** BigInt(power), 1n];
  const denominator = 10n ** BigInt(-power);
  const common = greatestCommonDivisor(numerator, denominator);
  return [numerator / common, denominator / common];
}

export function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  if (b !== 0n) return greatestCommonDivisor(b, a % b);
  return a < 0n ? -a : a;
}

/** The double nearest to a fraction; halfway goes to the even one. */
export function nearest([numerator, denominator]: Fraction): number {
  if (numerator < 0n) return -nearest([-numerator, denominator]);
  // Scale by a power of two so that the quotient has 53 bits, or as many as a subnormal can hold.
  const roughShift = 53 - (numerator.toString(2).length - denominator.toString(2).length);
  const [roughTop, roughBottom] = scaled(numerator, denominator, roughShift);
  const shift = Math.min(roughTop >= roughBottom << 53n ? roughShift - 1 : roughShift, 1074);
  const [top, bottom] = scaled(numerator, denominator, shift);
  const quotient = top / bottom;
  const roundsUp = 2n * (top % bottom) + (quotient & 1n) > bottom;
  return Number(roundsUp ? quotient + 1n : quotient) * pow(2, -shift);
}

/** What is lost when a fraction is rounded to the finite double `rounded`. */
export function roundingError([numerator, denominator]: Fraction, rounded: number): number {
  let whole = rounded;
  let shift = 0n;
  for (; !Number.isInteger(whole); whole *= 2) shift++;
  return nearest([(numerator << shift) - BigInt(whole) * denominator, denominator << shift]);
}

function scaled(numerator: bigint, denominator: bigint, shift: number): Fraction {
  return shift >= 0 ? [numerator << BigInt(shift), denominator] : [numerator, denominator << BigInt(-shift)];
}
