import { grown } from "../../../kernel/arrays.ts";
import { allocate } from "../../../numerics/slab.ts";
import type { Stream } from "../../../random/stream.ts";
import { Edges } from "./edges.ts";
import { Lattice, Network } from "./network.ts";

const NONE = -1;

/** Watts and Strogatz: a ring lattice, in which each edge's far end moves, with chance `p`, to an agent not yet linked. */
export function smallWorld(size: number, reach: number, p: number, stream: Stream): Network {
  const lattice = new Lattice(size, reach);
  const shortcuts = new Edges(size, p * size * reach + (reach * (reach + 1)) / 2);
  new Rewiring(lattice, shortcuts, p, stream).moveEach();
  closeRing(lattice, shortcuts);
  return new Network(lattice, shortcuts);
}

/** A network's lattice ends at the last agent, so the edges that lead round to the first ones count as shortcuts. */
function closeRing(lattice: Lattice, shortcuts: Edges): void {
  const { size, reach } = lattice;
  for (let agent = size - reach; agent < size; agent++) {
    for (let distance = size - agent; distance <= reach; distance++)
      if (lattice.links(agent, distance) === 1) shortcuts.add(agent, agent + distance - size);
  }
}

/** Moves the edges of a ring lattice, in order, without making a loop or a repeat. */
class Rewiring {
  /** The agent whose edges are being moved. */
  private agent = NONE;
  /** Those that it is not linked to, where they are too few to find by trying at random. */
  private fewStrangers: number[] | undefined = undefined;
  /** Holds `agent` for that agent and each of its neighbours. */
  private readonly marks: Int32Array;
  /** For each agent, a linked list of the shortcuts that have been moved to it. */
  private readonly lastMovedTo: Int32Array;
  private earlierMoved: Int32Array;

  constructor(
    private readonly lattice: Lattice,
    private readonly shortcuts: Edges,
    private readonly chance: number,
    private readonly stream: Stream,
  ) {
    this.marks = allocate(Int32Array, lattice.size).fill(NONE);
    this.lastMovedTo = allocate(Int32Array, lattice.size).fill(NONE);
    this.earlierMoved = allocate(Int32Array, shortcuts.sources.length);
  }

  moveEach(): void {
    const { stream, chance, lattice } = this;
    const count = lattice.size * lattice.reach;
    for (let edge = 0; edge < count; edge++) if (stream.uniform() < chance) this.move(edge);
  }

  private move(edge: number): void {
    const { marks, lastMovedTo, lattice, shortcuts } = this;
    const agent = (edge / lattice.reach) | 0;
    if (agent !== this.agent) this.markNeighbours(agent);
    if (this.fewStrangers?.length === 0) return;
    const former = (agent + (edge % lattice.reach) + 1) % lattice.size;
    const target = this.pickStranger(former);
    marks[former] = NONE;
    marks[target] = agent;
    if (shortcuts.count === this.earlierMoved.length) this.earlierMoved = grown(this.earlierMoved);
    this.earlierMoved[shortcuts.count] = lastMovedTo[target];
    lastMovedTo[target] = shortcuts.count;
    lattice.cut(edge);
    shortcuts.add(agent, target);
  }

  /** A new neighbour in place of `former`. */
  private pickStranger(former: number): number {
    const { fewStrangers, stream, marks } = this;
    if (fewStrangers) {
      const place = stream.pick(fewStrangers.length);
      const stranger = fewStrangers[place];
      fewStrangers[place] = former;
      return stranger;
    }
    for (;;) {
      const candidate = stream.pick(marks.length) | 0;
      if (marks[candidate] !== this.agent) return candidate;
    }
  }

  /** None of the agent's own edges has been moved yet. */
  private markNeighbours(agent: number): void {
    const { lattice, marks } = this;
    const { size, reach } = lattice;
    let degree = reach;
    marks[agent] = agent;
    for (let distance = 1; distance <= reach; distance++) {
      marks[(agent + distance) % size] = agent;
      const behind = (agent - distance + size) % size;
      if (lattice.links(behind, distance) === 0) continue;
      marks[behind] = agent;
      degree++;
    }
    for (let shortcut = this.lastMovedTo[agent]; shortcut !== NONE; shortcut = this.earlierMoved[shortcut]) {
      marks[this.shortcuts.sources[shortcut]] = agent;
      degree++;
    }
    this.agent = agent;
    this.fewStrangers = 2 * degree < size - 1 ? undefined : this.strangers();
  }

  private strangers(): number[] {
    return [...this.marks.keys()].filter((other) => this.marks[other] !== this.agent);
  }
}
