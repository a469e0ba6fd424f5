import { allocate } from "../../numerics/slab.ts";

export type IndexColumn = Int8Array | Int32Array;

/** For each agent, an index below `count` or its complement. A byte each keeps them in the cache. */
export function indexColumn(size: number, count: number): IndexColumn {
  return count <= 128 ? allocate(Int8Array, size) : allocate(Int32Array, size);
}
