import type { Stream } from "../../../random/stream.ts";
import { Network } from "./network.ts";
import type { Edges } from "./rows.ts";

const NONE = -1;

/** Watts and Strogatz: a ring lattice, in which each edge's far end moves, with chance `p`, to an agent not yet linked. */
export function smallWorld(size: number, reach: number, p: number, stream: Stream): Network {
  const rewiring = new Rewiring(size, reach, p, stream);
  for (let agent = 0; agent < size; agent++) rewiring.moveEdgesOf(agent);
  return new Network(rewiring, reach, rewiring.cuts);
}

/** Moves the edges of a ring lattice, in order, without making a loop or a repeat. Its own edges are the shortcuts. */
class Rewiring implements Edges {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** 1 for each edge of the lattice that has been moved. */
  readonly cuts: Uint8Array;
  private count = 0;
  /** The agent whose edges are being moved. */
  private agent = NONE;
  /** Those that it is not linked to, where they are too few to find by trying at random. */
  private fewStrangers: number[] | undefined = undefined;
  /** Holds `agent` for that agent and each of its neighbours. */
  private readonly marks: Int32Array;
  /** For each agent, a linked list of the shortcuts that have been moved to it. */
  private readonly lastMovedTo: Int32Array;
  private readonly earlierMoved: Int32Array;
  private readonly sources: Int32Array;

  constructor(
    private readonly size: number,
    private readonly reach: number,
    private readonly chance: number,
    private readonly stream: Stream,
  ) {
    this.starts = new Int32Array(size + 1);
    this.ends = new Int32Array(size * reach);
    this.cuts = new Uint8Array(size * reach);
    this.marks = new Int32Array(size).fill(NONE);
    this.lastMovedTo = new Int32Array(size).fill(NONE);
    this.earlierMoved = new Int32Array(size * reach);
    this.sources = new Int32Array(size * reach);
  }

  moveEdgesOf(agent: number): void {
    const { size, reach, chance, stream } = this;
    for (let step = 0; step < reach; step++) {
      const end = agent + step + 1;
      if (stream.uniform() < chance && this.move(agent, step)) continue;
      // The network's lattice is a line, so the edges that close the ring count as shortcuts.
      if (end >= size) this.ends[this.count++] = end - size;
    }
    this.starts[agent + 1] = this.count;
  }

  /** Returns false if the agent is linked to everyone. */
  private move(agent: number, step: number): boolean {
    const { marks, lastMovedTo } = this;
    if (agent !== this.agent) this.markNeighbours(agent);
    if (this.fewStrangers?.length === 0) return false;
    const former = (agent + step + 1) % this.size;
    const target = this.pickStranger(former);
    const shortcut = this.count++;
    marks[former] = NONE;
    marks[target] = agent;
    this.cuts[agent * this.reach + step] = 1;
    this.sources[shortcut] = agent;
    this.ends[shortcut] = target;
    this.earlierMoved[shortcut] = lastMovedTo[target];
    lastMovedTo[target] = shortcut;
    return true;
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

  /** None of the agent's own edges has been moved yet. */
  private markNeighbours(agent: number): void {
    const { cuts, marks, size, reach } = this;
    let degree = reach;
    marks[agent] = agent;
    for (let step = 0; step < reach; step++) {
      marks[(agent + step + 1) % size] = agent;
      const behind = (agent - step - 1 + size) % size;
      if (cuts[behind * reach + step] === 1) continue;
      marks[behind] = agent;
      degree++;
    }
    for (let shortcut = this.lastMovedTo[agent]; shortcut !== NONE; shortcut = this.earlierMoved[shortcut]) {
      marks[this.sources[shortcut]] = agent;
      degree++;
    }
    this.agent = agent;
    this.fewStrangers = 2 * degree < size - 1 ? undefined : this.strangers();
  }

  private strangers(): number[] {
    return [...this.marks.keys()].filter((other) => this.marks[other] !== this.agent);
  }
}
