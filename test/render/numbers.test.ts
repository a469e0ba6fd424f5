import { expect, test } from "vitest";
import { formatInterval } from "../../src/render/numbers.ts";

test.each([
  [8.123456, 0.7149, "8.12 ± 0.71"],
  [0.9, 0.00412, "0.9000 ± 0.0041"],
  [12345.678, 123.4, "12,346 ± 123"],
  [5.14159, 0.0996, "5.14 ± 0.10"],
  [-0.001, 0.5, "0.00 ± 0.50"],
  [-1234.5, 2, "-1,234.5 ± 2.0"],
  [1.2341e-12, 2.5e-14, "1.234e-12 ± 2.5e-14"],
  [0.30000000000000004, 1e-17, "0.3 ± 0"],
  [942.7100856, null, "942.71"],
  [12345678, null, "12,345,678"],
  [0.000123456789, null, "0.000123457"],
  [2.5e300, null, "2.5e+300"],
])("%d with half-width %d reads %s", (mean, halfWidth, text) => {
  expect(formatInterval({ mean, halfWidth })).toBe(text);
});
