import fc from "fast-check";
import { expect, test } from "vitest";
import { criticalValue, twoSidedTail } from "../../src/analysis/student.ts";

test.each([
  [0.05, 1, 12.706205],
  [0.05, 4, 2.776445],
  [0.05, 9, 2.262157],
  [0.05, 29, 2.04523],
  [0.05, 120, 1.97993],
  [0.01, 10, 3.169273],
  [0.001, 5, 6.868827],
  [0.5, 30, 0.682756],
  [0.05, 1e6, 1.959966],
])("the critical value at %d with %d degrees is the tabled %d", (alpha, degrees, tabled) => {
  expect(criticalValue(alpha, degrees)).toBeCloseTo(tabled, 5);
});

test("far tails match the closed forms for one and two degrees", () => {
  for (const alpha of [0.9, 0.05, 1e-4, 1e-13]) {
    expect(criticalValue(alpha, 1) * Math.tan((Math.PI * alpha) / 2)).toBeCloseTo(1, 12);
    expect(criticalValue(alpha, 2) / ((1 - alpha) * Math.sqrt(2 / (alpha * (2 - alpha))))).toBeCloseTo(1, 12);
  }
});

test("the tail inverts the critical value, at fractional degrees too", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const property = fc.property(between(1.3, 14), between(1, 2e6), (digits, degrees) => {
    const alpha = 10 ** -digits;
    expect(twoSidedTail(criticalValue(alpha, degrees), degrees) / alpha).toBeCloseTo(1, 7);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
