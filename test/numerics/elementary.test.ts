import { expect, test } from "vitest";
import * as elementary from "../../src/numerics/elementary.ts";

test.each(Object.entries(elementary))("%s is within rounding error of JavaScript's", (name, actual) => {
  const reference = Math[name === "ln" ? "log" : name];
  for (const x of [-20.5, -1, -0.3, 0, 1e-9, 0.5, 0.97, 1, 2.25, 300]) {
    const expected = reference(x, 1.7);
    if (Number.isFinite(expected) && expected !== 0) expect(actual(x, 1.7) / expected).toBeCloseTo(1, 14);
    else expect(actual(x, 1.7)).toBe(expected);
  }
});

test("powers and logarithms that a double can hold are exact", () => {
  expect(elementary.pow(10, 22)).toBe(1e22);
  expect(elementary.pow(2, -1074)).toBe(Number.MIN_VALUE);
  expect(elementary.log10(1000)).toBe(3);
});
