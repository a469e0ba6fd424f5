import { grown } from "../../kernel/arrays.ts";

/** Four children to a parent make half the levels. */
const CHILDREN = 4;
/** A heap of this many entries stays in the processor's nearest cache. */
const SMALL_HEAP = 1024;
/** The horizon is the key of this rank in a sample of this size, so about one entry in sixteen is within it. */
const HORIZON_RANK = 3;
const sample = new Float64Array(64);

/** Orders agents whose keys are equal. */
export interface TieBreak {
  goesFirst(agent: number, other: number): boolean;
}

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
  /** Whether `positions` is kept. Each store is a cache miss, and many heaps only ever lose their first. */
  private isIndexed = false;
  private keys = new Float64Array(CHILDREN);
  private agents = new Int32Array(CHILDREN);

  /** `positions` takes each agent's place. Heaps that have no agent in common may share it. */
  constructor(
    private readonly positions: Int32Array,
    private readonly ties?: TieBreak,
  ) {}

  /** @inline */
  get first(): number {
    return this.agents[0];
  }

  /** @inline */
  get lowestKey(): number {
    return this.keys[0];
  }

  keyOf(agent: number): number {
    return this.keys[this.positionOf(agent)];
  }

  /** Returns whether the agent is now the first. @inline */
  add(agent: number, key: number): boolean {
    if (this.size === this.agents.length) this.grow();
    const position = this.size++;
    this.put(position, agent, key);
    if (key > this.horizon) return false;
    this.admit(position);
    this.reviewHorizon();
    return agent === this.first;
  }

  /** Returns whether the agent was the first. */
  remove(agent: number): boolean {
    const { keys, agents } = this;
    const position = agent === agents[0] ? 0 : this.positionOf(agent);
    const vacant = position < this.ordered ? --this.ordered : position;
    if (position < vacant) {
      // The heap's last entry takes the place, and moves down or up.
      const key = keys[vacant];
      let place = position;
      for (let eldest = CHILDREN * place + 1; eldest < vacant; eldest = CHILDREN * place + 1) {
        let next = eldest;
        if (eldest + CHILDREN <= vacant && this.ties === undefined) {
          // Arithmetic on the comparisons avoids branches that no processor can predict.
          const left = eldest + +(keys[eldest + 1] < keys[eldest]);
          const right = eldest + 2 + +(keys[eldest + 3] < keys[eldest + 2]);
          next = left + ((right - left) & -(keys[right] < keys[left]));
        } else next = this.lowestAmong(eldest, Math.min(eldest + CHILDREN, vacant));
        if (keys[next] > key || (keys[next] === key && !this.precedes(next, vacant))) break;
        this.put(place, agents[next], keys[next]);
        place = next;
      }
      if (position === 0) this.put(place, agents[vacant], key);
      else this.sift(place, agents[vacant], key);
    }
    const last = --this.size;
    if (vacant < last) this.put(vacant, agents[last], keys[last]);
    this.reviewHorizon();
    return position === 0;
  }

  private lowestAmong(start: number, end: number): number {
    let lowest = start;
    for (let position = start + 1; position < end; position++) if (this.precedes(position, lowest)) lowest = position;
    return lowest;
  }

  private precedes(position: number, other: number): boolean {
    const { keys, agents, ties } = this;
    if (keys[position] !== keys[other]) return keys[position] < keys[other];
    return ties?.goesFirst(agents[position], agents[other]) === true;
  }

  private positionOf(agent: number): number {
    if (this.isIndexed === false) {
      this.isIndexed = true;
      for (let position = 0; position < this.size; position++) this.positions[this.agents[position]] = position;
    }
    return this.positions[agent];
  }

  private grow(): void {
    this.keys = grown(this.keys);
    this.agents = grown(this.agents);
  }

  /** @inline */
  private put(position: number, agent: number, key: number): void {
    this.keys[position] = key;
    this.agents[position] = agent;
    if (this.isIndexed === true) this.positions[agent] = position;
  }

  /** @inline */
  private reviewHorizon(): void {
    if (this.ordered === 0 || this.ordered > this.mostOrdered) this.moveHorizon();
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
    this.put(position, agents[end], keys[end]);
    this.sift(end, agent, key);
  }

  /** Puts an entry in a vacant position, or as far above it as its key belongs. */
  private sift(vacant: number, agent: number, key: number): void {
    const { keys, agents } = this;
    let position = vacant;
    for (let parent = (position - 1) >> 2; position > 0 && keys[parent] >= key; parent = (position - 1) >> 2) {
      if (keys[parent] === key && !this.ties?.goesFirst(agent, agents[parent])) break;
      this.put(position, agents[parent], keys[parent]);
      position = parent;
    }
    this.put(position, agent, key);
  }
}

function lowKeyAmong(keys: Float64Array, size: number): number {
  const stride = Math.floor(size / sample.length);
  for (let index = 0; index < sample.length; index++) sample[index] = keys[size - 1 - index * stride];
  return sample.sort()[HORIZON_RANK];
}
