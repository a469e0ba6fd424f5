import { bothWays, type Edges } from "./rows.ts";

const NO_CUTS = new Uint8Array(0);

/**
 * Who is whose neighbour. Each agent is linked to the `reach` agents after it, except where `cuts` has a 1, and has any
 * other links in compressed rows. So a small world stores little but its shortcuts, and stays in the processor's cache.
 */
export class Network {
  /** The agents that `list` found. */
  readonly listed: Int32Array;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;

  constructor(
    others: Edges,
    private readonly reach = 0,
    private readonly cuts = NO_CUTS,
  ) {
    ({ starts: this.starts, ends: this.ends } = bothWays(others));
    this.listed = new Int32Array(this.starts.length - 1);
  }

  /** Puts an agent's neighbours at the start of `listed`, in index order, and returns how many there are. */
  list(agent: number): number {
    const { listed, ends, reach, cuts } = this;
    const end = this.starts[agent + 1];
    let edge = this.starts[agent];
    let count = 0;
    const last = Math.min(agent + reach, listed.length - 1);
    for (let near = Math.max(agent - reach, 0); near <= last; near++) {
      if (near === agent) continue;
      while (edge < end && ends[edge] < near) listed[count++] = ends[edge++];
      listed[count] = near;
      count += 1 - cuts[Math.min(agent, near) * reach + Math.abs(near - agent) - 1];
    }
    while (edge < end) listed[count++] = ends[edge++];
    return count;
  }
}
