import { type ArrayType, allocate } from "../numerics/slab.ts";

type NumberArray = Int32Array | Float64Array | Uint8Array;

/** A copy of a typed array with room for `length` elements; the new ones are 0. */
export function grown<T extends NumberArray>(array: T, length = array.length * 2): T {
  const copy = allocate(array.constructor as ArrayType<T>, length);
  copy.set(array);
  return copy;
}
