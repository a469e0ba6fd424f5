/** Compressed rows: an agent's row of `ends` is from `starts[agent]` up to `starts[agent + 1]`. */
export interface Edges {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

const LONGEST_INSERTION_SORT = 32;

/** From edges that are each in the row of one end, makes rows in index order that hold them at both. */
export function bothWays(edges: Edges): Edges {
  const size = edges.starts.length - 1;
  // Shifted by one place, so that filling each row leaves its start where it belongs.
  const cursors = rowOffsets(edges, size);
  const neighbours = new Int32Array(2 * edges.starts[size]);
  fillRows(edges, size, cursors, neighbours);
  sortRows(size, cursors, neighbours);
  return { starts: cursors.subarray(0, size + 1), ends: neighbours };
}

function countsOfEnds(ends: Int32Array, count: number, size: number): Int32Array {
  const counts = new Int32Array(size + 2);
  for (let edge = 0; edge < count; edge++) counts[ends[edge] + 2]++;
  return counts;
}

function rowOffsets({ starts, ends }: Edges, size: number): Int32Array {
  const offsets = countsOfEnds(ends, starts[size], size);
  for (let agent = 0; agent < size; agent++)
    offsets[agent + 2] += offsets[agent + 1] + starts[agent + 1] - starts[agent];
  return offsets;
}

function fillRows({ starts, ends }: Edges, size: number, cursors: Int32Array, neighbours: Int32Array): void {
  for (let agent = 0, edge = 0; agent < size; agent++) {
    for (const last = starts[agent + 1]; edge < last; edge++) {
      neighbours[cursors[agent + 1]++] = ends[edge];
      neighbours[cursors[ends[edge] + 1]++] = agent;
    }
  }
}

function sortRows(size: number, starts: Int32Array, neighbours: Int32Array): void {
  for (let agent = 0; agent < size; agent++) sortRow(neighbours, starts[agent], starts[agent + 1]);
}

/** Rows are short and nearly in order, as a rule. */
function sortRow(neighbours: Int32Array, start: number, end: number): void {
  if (end - start > LONGEST_INSERTION_SORT) return void neighbours.subarray(start, end).sort();
  for (let next = start + 1; next < end; next++) {
    const neighbour = neighbours[next];
    let place = next;
    for (; place > start && neighbours[place - 1] > neighbour; place--) neighbours[place] = neighbours[place - 1];
    neighbours[place] = neighbour;
  }
}
