import { grown } from "../../kernel/arrays.ts";
import { ln } from "../../numerics/elementary.ts";
import type { Stream } from "../../random/stream.ts";
import type { NetworkPlan } from "./prepare/plan.ts";

/** Compressed rows: an agent's neighbours, in index order, are from `starts[agent]` up to `starts[agent + 1]`. */
export interface Network {
  readonly starts: Int32Array;
  readonly neighbours: Int32Array;
}

/** Each edge once, in the same form: the row of one end holds the other end. */
interface Edges {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

const NONE = -1;
const LONGEST_INSERTION_SORT = 32;

/** Whether everyone is everyone's neighbour. Such a network is never stored. */
export function isComplete({ topology, k, p }: NetworkPlan, size: number): boolean {
  if (topology === "smallWorld") return 2 * reachOf(k) >= size - 1;
  return topology === "complete" || (topology === "random" && p === 1);
}

/** How many edges have to be stored. */
export function expectedEdges(plan: NetworkPlan, size: number): number {
  if (plan.topology === "none" || isComplete(plan, size)) return 0;
  return plan.topology === "random" ? (plan.p * size * (size - 1)) / 2 : size * reachOf(plan.k);
}

/** Undefined where there are no edges to store. */
export function buildNetwork(plan: NetworkPlan, size: number, stream: Stream): Network | undefined {
  const expected = expectedEdges(plan, size);
  if (expected <= 0) return undefined;
  const { topology, k, p } = plan;
  return networkOf(
    topology === "random" ? randomEdges(size, p, expected, stream) : smallWorld(size, reachOf(k), p, stream),
  );
}

/** Ring neighbours on each side. */
function reachOf(k: number): number {
  return Math.max(Math.floor(k / 2), 1);
}

/** G(n, p). The pairs that are passed over between one edge and the next are geometric, so each edge costs one draw. */
function randomEdges(size: number, p: number, expected: number, stream: Stream): Edges {
  const starts = new Int32Array(size + 1);
  let ends = new Int32Array(Math.ceil(expected + 4 * Math.sqrt(expected)));
  // For a tiny p, 1 - p would lose its digits.
  const rate = p < 1e-6 ? p + (p * p) / 2 : -ln(1 - p);
  let count = 0;
  let other = Math.floor(stream.exponential() / rate);
  for (let agent = 0; agent < size; agent++) {
    for (; other < agent; other += 1 + Math.floor(stream.exponential() / rate)) {
      if (count === ends.length) ends = grown(ends);
      ends[count++] = other;
    }
    other -= agent;
    starts[agent + 1] = count;
  }
  return { starts, ends };
}

/** Watts and Strogatz: a ring lattice, in which each edge's far end moves, with chance `p`, to an agent not yet linked. */
function smallWorld(size: number, reach: number, p: number, stream: Stream): Edges {
  const edges = ringLattice(size, reach);
  new Rewiring(edges.ends, size, reach, stream).moveEach(p);
  return edges;
}

function ringLattice(size: number, reach: number): Edges {
  const edges = { starts: new Int32Array(size + 1), ends: new Int32Array(size * reach) };
  const { starts, ends } = edges;
  for (let agent = 0, edge = 0; agent < size; agent++) {
    for (let other = agent + 1; other <= agent + reach; other++) ends[edge++] = other % size;
    starts[agent + 1] = edge;
  }
  return edges;
}

/** Moves the edges of a ring lattice, in order, without making a loop or a repeat. */
class Rewiring {
  /** The agent whose edges are being moved. */
  private agent = NONE;
  /** Those that it is not linked to, where they are too few to find by trying at random. */
  private fewStrangers: number[] | undefined = undefined;
  /** Holds `agent` for that agent and each of its neighbours. */
  private readonly marks: Int32Array;
  /** For each agent, a linked list of the edges that have been moved to it. */
  private readonly lastMovedTo: Int32Array;
  private readonly earlierMoved: Int32Array;

  constructor(
    private readonly ends: Int32Array,
    private readonly size: number,
    private readonly reach: number,
    private readonly stream: Stream,
  ) {
    this.marks = new Int32Array(size).fill(NONE);
    this.lastMovedTo = new Int32Array(size).fill(NONE);
    this.earlierMoved = new Int32Array(ends.length);
  }

  moveEach(chance: number): void {
    for (let edge = 0; edge < this.ends.length; edge++) if (this.stream.uniform() < chance) this.move(edge);
  }

  private move(edge: number): void {
    const { ends, marks, lastMovedTo } = this;
    const agent = (edge / this.reach) | 0;
    if (agent !== this.agent) this.markNeighbours(agent);
    if (this.fewStrangers?.length === 0) return;
    const target = this.pickStranger(ends[edge]);
    marks[ends[edge]] = NONE;
    marks[target] = agent;
    ends[edge] = target;
    this.earlierMoved[edge] = lastMovedTo[target];
    lastMovedTo[target] = edge;
  }

  /** A new neighbour in place of `former`. */
  private pickStranger(former: number): number {
    const { fewStrangers, stream, marks, size } = this;
    if (fewStrangers) {
      const place = stream.pick(fewStrangers.length);
      const stranger = fewStrangers[place];
      fewStrangers[place] = former;
      return stranger;
    }
    for (;;) {
      const candidate = stream.pick(size) | 0;
      if (marks[candidate] !== this.agent) return candidate;
    }
  }

  private markNeighbours(agent: number): void {
    const { ends, marks, size, reach } = this;
    let degree = reach;
    marks[agent] = agent;
    for (let step = 0; step < reach; step++) {
      marks[ends[agent * reach + step]] = agent;
      const behind = agent > step ? agent - step - 1 : agent - step - 1 + size;
      if (ends[behind * reach + step] !== agent) continue;
      marks[behind] = agent;
      degree++;
    }
    for (let edge = this.lastMovedTo[agent]; edge !== NONE; edge = this.earlierMoved[edge]) {
      const other = (edge / reach) | 0;
      if (marks[other] !== agent) degree++;
      marks[other] = agent;
    }
    this.agent = agent;
    this.fewStrangers = 2 * degree < size - 1 ? undefined : [...marks.keys()].filter((other) => marks[other] !== agent);
  }
}

function networkOf(edges: Edges): Network {
  const size = edges.starts.length - 1;
  // Shifted by one place, so that filling each row leaves its start where it belongs.
  const cursors = rowOffsets(edges, size);
  const neighbours = new Int32Array(2 * edges.starts[size]);
  fillRows(edges, size, cursors, neighbours);
  sortRows(size, cursors, neighbours);
  return { starts: cursors.subarray(0, size + 1), neighbours };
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
