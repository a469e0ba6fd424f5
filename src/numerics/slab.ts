/** V8 keeps arrays up to this size among its ordinary objects, where they are cheap. */
const LARGEST_ON_HEAP = 64;
const LARGEST_SHARED = 1 << 13;
const SLAB_BYTES = 1 << 17;

export interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

let slab = new ArrayBuffer(0);
let used = 0;

/**
 * A typed array of zeros. A short run spends much of its time getting and freeing buffers, so small arrays are cut from
 * a shared one: never use the `buffer` of the result.
 */
export function allocate<T>(type: ArrayType<T>, length: number): T {
  const bytes = length * type.BYTES_PER_ELEMENT;
  if (bytes <= LARGEST_ON_HEAP || bytes > LARGEST_SHARED) return new type(length);
  if (used + bytes > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  const array = new type(slab, used, length);
  used += Math.ceil(bytes / 8) * 8;
  return array;
}
