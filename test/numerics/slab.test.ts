import { expect, it } from "vitest";
import { allocate } from "../../src/numerics/slab.ts";

it("gives arrays of zeros that never overlap, whatever their types and lengths", () => {
  const types = [Uint8Array, Int32Array, Float64Array];
  const arrays = Array.from({ length: 200 }, (_, index) => {
    const array = allocate(types[index % 3], index * 7);
    expect([array.length, array.some((value) => value !== 0)]).toEqual([index * 7, false]);
    return array.fill(index);
  });
  expect(arrays.every((array, index) => array.every((value) => value === index))).toBe(true);
});
