import { grown } from "../../kernel/arrays.ts";

/** Four children to a parent make half the levels, and each level is a cache miss in a large heap. */
const CHILDREN = 4;

/** Agents by a key, lowest first, in 16 bytes each. */
export class AgentHeap {
  size = 0;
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
    this.keys[this.size] = key;
    this.agents[this.size] = agent;
    return this.sift(this.size, this.size++) === 0;
  }

  /** Returns whether the agent was the first. */
  remove(agent: number): boolean {
    // The first is the usual case, and its position would be a cache miss.
    const position = agent === this.first ? 0 : this.positions[agent];
    if (position < --this.size) this.sift(this.size, position);
    return position === 0;
  }

  private grow(): void {
    this.keys = grown(this.keys);
    this.agents = grown(this.agents);
  }

  /** Moves the entry at `source` into the heap by way of a vacant position, and returns where it comes to rest. */
  private sift(source: number, vacant: number): number {
    const { keys, agents, positions, size } = this;
    const key = keys[source];
    const agent = agents[source];
    let position = vacant;
    for (;;) {
      let next = (position - 1) >> 2;
      if (position === 0 || keys[next] <= key) {
        const eldest = CHILDREN * position + 1;
        if (eldest >= size) break;
        next = eldest;
        if (eldest + CHILDREN <= size) {
          // Arithmetic on the comparisons avoids branches that no processor can predict.
          const left = eldest + +(keys[eldest + 1] < keys[eldest]);
          const right = eldest + 2 + +(keys[eldest + 3] < keys[eldest + 2]);
          next = left + (right - left) * +(keys[right] < keys[left]);
        } else for (let child = eldest + 1; child < size; child++) if (keys[child] < keys[next]) next = child;
        if (keys[next] >= key) break;
      }
      keys[position] = keys[next];
      agents[position] = agents[next];
      positions[agents[next]] = position;
      position = next;
    }
    keys[position] = key;
    agents[position] = agent;
    positions[agent] = position;
    return position;
  }
}
