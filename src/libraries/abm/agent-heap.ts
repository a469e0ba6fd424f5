import { grown } from "../../kernel/arrays.ts";

/** Four children to a parent make half the levels. */
const CHILDREN = 4;
/** A heap of this many entries stays in the processor's nearest cache. */
const SMALL_HEAP = 1024;
/** The horizon is the key of this rank in a sample of this size, so about one entry in sixteen is within it. */
const HORIZON_RANK = 3;
const sample = new Float64Array(64);

/**
 * Agents by a key, lowest first, in 16 bytes each. Each level of a large heap is a cache miss, so only the keys up to a
 * horizon are kept as one. The rest follow it in no order, until the heap runs out and the horizon moves on.
 */
export class AgentHeap {
  size = 0;
  /** How many entries are in the heap proper, and how many may be before the horizon is drawn nearer. */
  private ordered = 0;
  private mostOrdered = SMALL_HEAP;
  private horizon = Number.POSITIVE_INFINITY;
  private keys = new Float64Array(CHILDREN);
  private agents = new Int32Array(CHILDREN);

  /** `positions` takes each agent's place. Heaps that have no agent in common may share it. */
  constructor(private readonly positions: Int32Array) {}

  get first(): number {
    return this.agents[0];
  }

  get lowestKey(): number {
    return this.keys[0];
  }

  keyOf(agent: number): number {
    return this.keys[this.positions[agent]];
  }

  /** Returns whether the agent is now the first. */
  add(agent: number, key: number): boolean {
    if (this.size === this.agents.length) this.grow();
    const position = this.size++;
    this.put(position, agent, key);
    if (key > this.horizon) return false;
    this.admit(position);
    if (this.ordered > this.mostOrdered) this.moveHorizon();
    return agent === this.first;
  }

  /** Returns whether the agent was the first. */
  remove(agent: number): boolean {
    // The first is the usual case, and its position would be a cache miss.
    const position = agent === this.first ? 0 : this.positions[agent];
    let vacant = position;
    if (position < this.ordered) {
      vacant = --this.ordered;
      if (position < vacant) this.sift(vacant, this.sink(position, vacant));
    }
    if (vacant < --this.size) this.move(this.size, vacant);
    if (this.ordered === 0) this.moveHorizon();
    return position === 0;
  }

  private grow(): void {
    this.keys = grown(this.keys);
    this.agents = grown(this.agents);
  }

  private put(position: number, agent: number, key: number): void {
    this.keys[position] = key;
    this.agents[position] = agent;
    this.positions[agent] = position;
  }

  private move(from: number, to: number): void {
    this.put(to, this.agents[from], this.keys[from]);
  }

  private moveHorizon(): void {
    const { keys, size } = this;
    const horizon = size > SMALL_HEAP ? lowKeyAmong(keys, size) : Number.POSITIVE_INFINITY;
    this.horizon = horizon;
    this.ordered = 0;
    this.admitUpTo(horizon);
    this.mostOrdered = Math.max(4 * this.ordered, SMALL_HEAP);
  }

  private admitUpTo(horizon: number): void {
    const { keys, size } = this;
    for (let position = 0; position < size; position++) if (keys[position] <= horizon) this.admit(position);
  }

  /** Brings an entry from the rest into the heap. */
  private admit(position: number): void {
    const { keys, agents } = this;
    const end = this.ordered++;
    const key = keys[position];
    const agent = agents[position];
    this.move(end, position);
    keys[end] = key;
    agents[end] = agent;
    this.sift(end, end);
  }

  /** Moves a vacancy down past all keys below that of the entry at `source`, and returns where it comes to rest. */
  private sink(vacant: number, source: number): number {
    const { keys, ordered } = this;
    const key = keys[source];
    let position = vacant;
    for (let eldest = CHILDREN * position + 1; eldest < ordered; eldest = CHILDREN * position + 1) {
      let next = eldest;
      if (eldest + CHILDREN <= ordered) {
        // Arithmetic on the comparisons avoids branches that no processor can predict.
        const left = eldest + +(keys[eldest + 1] < keys[eldest]);
        const right = eldest + 2 + +(keys[eldest + 3] < keys[eldest + 2]);
        next = left + (right - left) * +(keys[right] < keys[left]);
      } else for (let child = eldest + 1; child < ordered; child++) if (keys[child] < keys[next]) next = child;
      if (keys[next] >= key) break;
      this.move(next, position);
      position = next;
    }
    return position;
  }

  /** Puts the entry at `source` in a vacant position, or as far above it as its key belongs. */
  private sift(source: number, vacant: number): void {
    const { keys } = this;
    const key = keys[source];
    const agent = this.agents[source];
    let position = vacant;
    for (; position > 0 && keys[(position - 1) >> 2] > key; position = (position - 1) >> 2) {
      this.move((position - 1) >> 2, position);
    }
    this.put(position, agent, key);
  }
}

function lowKeyAmong(keys: Float64Array, size: number): number {
  const stride = Math.floor(size / sample.length);
  for (let index = 0; index < sample.length; index++) sample[index] = keys[size - 1 - index * stride];
  return sample.sort()[HORIZON_RANK];
}
