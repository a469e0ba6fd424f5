import { grown } from "../../../kernel/arrays.ts";
import { allocate } from "../../../numerics/slab.ts";
import { forEachAgent } from "../columns.ts";

const LONGEST_INSERTION_SORT = 32;

/** Edges, in the order in which they were made. */
export class Edges {
  count = 0;
  sources: Int32Array;
  targets: Int32Array;

  /** There is room for four standard deviations more than `expected`, so the arrays seldom grow. */
  constructor(expected: number) {
    this.sources = allocate(Int32Array, Math.ceil(expected + 4 * Math.sqrt(expected)) + 1);
    this.targets = allocate(Int32Array, this.sources.length);
  }

  add(source: number, target: number): void {
    if (this.count === this.sources.length) {
      this.sources = grown(this.sources);
      this.targets = grown(this.targets);
    }
    this.sources[this.count] = source;
    this.targets[this.count++] = target;
  }
}

/** Compressed rows: an agent's neighbours, in index order, are from `starts[agent]` up to `starts[agent + 1]`. */
export interface Rows {
  readonly starts: Int32Array;
  readonly neighbours: Int32Array;
}

export function rowsOf(edges: Edges, size: number): Rows {
  // Shifted by one place, so that filling each row leaves its start where it belongs.
  const starts = allocate(Int32Array, size + 2);
  const neighbours = allocate(Int32Array, 2 * edges.count);
  countEnds(edges, starts);
  accumulate(starts);
  fillRows(edges, starts, neighbours);
  forEachAgent(size, (agent) => sortRow(neighbours, starts[agent], starts[agent + 1]));
  return { starts, neighbours };
}

function countEnds({ sources, targets, count }: Edges, counts: Int32Array): void {
  for (let edge = 0; edge < count; edge++) {
    counts[sources[edge] + 2]++;
    counts[targets[edge] + 2]++;
  }
}

function accumulate(counts: Int32Array): void {
  for (let index = 1; index < counts.length; index++) counts[index] += counts[index - 1];
}

function fillRows({ sources, targets, count }: Edges, cursors: Int32Array, neighbours: Int32Array): void {
  for (let edge = 0; edge < count; edge++) {
    neighbours[cursors[sources[edge] + 1]++] = targets[edge];
    neighbours[cursors[targets[edge] + 1]++] = sources[edge];
  }
}

/** Rows are short and nearly in order, as a rule. */
function sortRow(neighbours: Int32Array, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const neighbour = neighbours[next];
    let place = next;
    for (; place > start && neighbours[place - 1] > neighbour; place--) neighbours[place] = neighbours[place - 1];
    neighbours[place] = neighbour;
    if (next - place > LONGEST_INSERTION_SORT) return void neighbours.subarray(start, end).sort();
  }
}
