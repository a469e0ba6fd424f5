import { allocate } from "../../numerics/slab.ts";

export type IndexColumn = Int8Array | Int32Array;

/** For each agent, an index below `count` or its complement. A byte each keeps them in the cache. */
export function indexColumn(size: number, count: number): IndexColumn {
  return count <= 128 ? allocate(Int8Array, size) : allocate(Int32Array, size);
}

/**
 * Calls `action` for each agent, in index order. V8 compiles any long loop together with all that it calls, and a short
 * run is mostly spent waiting for that. It copies nothing into this one, through `call`, and compiles it once.
 */
export function forEachAgent(size: number, action: (agent: number) => void): void {
  for (let agent = 0; agent < size; agent++) action.call(undefined, agent);
}
