import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TimeGrid } from "../../src/numerics/grid.ts";

const PLACES = 400;

/** The printed number times 10^PLACES. */
function fixedPoint(value: number): bigint {
  const [digits, exponent] = value.toExponential().split("e");
  return (
    BigInt(digits.replace(".", "")) * 10n ** BigInt(PLACES + Number(exponent) - (digits.split(".")[1] ?? "").length)
  );
}

/** Point k in long decimal arithmetic, rounded by JavaScript's own number parser. */
function decimalPoint(start: number, step: number, k: number): number {
  const n = Math.round(1 / step);
  const isReciprocal = Number.isSafeInteger(n) && 1 / n === step;
  const offset = isReciprocal ? (BigInt(k) * fixedPoint(1)) / BigInt(n) : BigInt(k) * fixedPoint(step);
  return Number(`${fixedPoint(start) + offset}e-${PLACES}`);
}

const shortDecimals = fc.tuple(fc.integer({ min: 1, max: 99_999 }), fc.nat(6)).map(([n, e]) => Number(`${n}e-${e}`));
const longDecimals = fc.integer({ min: 1 }).map((n) => n / 987_654_321);
const anyDouble = fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true });
const steps = fc.oneof(
  shortDecimals,
  longDecimals,
  anyDouble,
  fc.integer({ min: 1, max: 100_000 }).map((n) => 1 / n),
);
const starts = fc.oneof(
  fc.constant(0),
  steps,
  steps.map((step) => -step),
);
const indices = fc.oneof(fc.nat(1000), fc.nat(), fc.maxSafeNat());

describe("the time grid", () => {
  test("works in decimal", () => {
    expect(new TimeGrid(0, 0.1).at(3)).toBe(0.3);
    expect(new TimeGrid(0.1, 0.7).at(3)).toBe(2.2);
    expect(new TimeGrid(-0.9, 0.3).at(3)).toBe(0);
  });

  test("takes a step of 1/n as exactly that", () => {
    expect(new TimeGrid(0, 1 / 24).at(24)).toBe(1);
    expect(new TimeGrid(0, 1 / 49).at(49)).toBe(1);
    expect(new TimeGrid(0.1, 1 / 3).at(3)).toBe(1.1);
    expect(new TimeGrid(0, 2 ** -13).at(1_000_000)).toBe(1_000_000 / 8192);
  });

  test("rounds a tie to even", () => {
    const grid = new TimeGrid(2 ** 53, 1);
    expect([1, 3].map((k) => grid.at(k))).toEqual([2 ** 53, 2 ** 53 + 4]);
  });

  test("agrees with long decimal arithmetic", () => {
    fc.assert(
      fc.property(starts, steps, indices, (start, step, k) => {
        expect(new TimeGrid(start, step).at(k)).toBe(decimalPoint(start, step, k));
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  test("includes a last point that plain division would lose", () => {
    const grid = new TimeGrid(0, 0.1);
    expect([-0.1, 0, 0.29, 0.3, Infinity].map((time) => grid.lastIndex(time))).toEqual([-1, 0, 2, 3, 2 ** 53 - 1]);
  });

  test("finds the last point at or before a time", () => {
    fc.assert(
      fc.property(starts, steps, fc.nat(), fc.constantFrom(1, 1 - 2e-16, 1 + 3e-16), (start, step, k, nudge) => {
        const grid = new TimeGrid(start, step);
        const time = grid.at(k) * nudge;
        const last = grid.lastIndex(time);
        return (last < 0 || grid.at(last) <= time) && (last === Number.MAX_SAFE_INTEGER || grid.at(last + 1) > time);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
