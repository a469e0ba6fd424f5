/** V8 keeps arrays up to this size among its ordinary objects, where they are cheap. */
const LARGEST_ON_HEAP = 64;
const LARGEST_SHARED = 1 << 13;
const SLAB_LENGTH = 1 << 14;

export interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

let slab = new Float64Array(0);
let used = 0;

/**
 * A typed array of zeros. A short run spends much of its time getting and freeing buffers, so small arrays are cut from
 * a shared one: the result owns only its own part of its `buffer`.
 */
export function allocate<T>(type: ArrayType<T>, length: number): T {
  const bytes = length * type.BYTES_PER_ELEMENT;
  if (bytes <= LARGEST_ON_HEAP || bytes > LARGEST_SHARED) return new type(length);
  const start = cut(Math.ceil(bytes / 8));
  return new type(slab.buffer, start * 8, length);
}

/** Room for a few numbers in the shared array itself, for code to which a view of its own would be one more cache miss. */
export function reserve(length: number): { readonly numbers: Float64Array; readonly end: number } {
  const start = cut(length);
  return { numbers: slab, end: start + length };
}

/** Takes room for so many numbers, from a new slab if need be, and returns where it starts. */
function cut(length: number): number {
  if (used + length > slab.length) {
    slab = new Float64Array(SLAB_LENGTH);
    used = 0;
  }
  used += length;
  return used - length;
}
