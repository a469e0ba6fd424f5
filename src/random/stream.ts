import { ln } from "../numerics/elementary.ts";
import { allocate } from "../numerics/slab.ts";
import { wasm } from "../numerics/wasm.ts";
import { Generator, LARGEST_FILL } from "./generator.ts";

const { boxMuller, lognormal } = wasm;

const NO_BUFFER = new Float64Array(0);
const SMALLEST_FILL = 8;

/**
 * The random numbers of one seed and label. Draws are made ahead into a buffer, which never changes what a call gets.
 *
 * The buffer holds exponentials while nothing else is asked for, since logarithms are cheaper in bulk, and uniforms
 * otherwise. The slow paths leave their result in the buffer, because V8 would box a double that they returned.
 */
export class Stream {
  private readonly generator: Generator;
  private buffer: Float64Array = NO_BUFFER;
  private next = 0;
  /** The buffer's length for the kind of variate that it holds, and 0 for the other kind. */
  private uniformEnd = 0;
  private exponentialEnd = 0;
  /** How many of this buffer's uniforms were turned into exponentials one at a time. */
  private converted = 0;

  constructor(seed: number | bigint, label: string) {
    this.generator = new Generator(seed, label);
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    if (this.next >= this.uniformEnd) this.refill(false);
    return this.buffer[this.next++];
  }

  /** `-ln(1 - u)`: exponential with rate 1. */
  exponential(): number {
    if (this.next >= this.exponentialEnd) this.prepareExponential();
    return this.buffer[this.next++];
  }

  /** Standard normal, from two uniforms. */
  normal(): number {
    return boxMuller(this.uniform(), this.uniform());
  }

  /** `exp(mu + sigma * z)` for a standard normal z. */
  lognormal(mu: number, sigma: number): number {
    return lognormal(mu, sigma, this.uniform(), this.uniform());
  }

  /** An index below `count`, each as likely as the others. */
  pick(count: number): number {
    return Math.min(Math.floor(this.uniform() * count), count - 1);
  }

  /** An index chosen in proportion to its weight. `total` is the weights summed in order. */
  weightedPick(weights: ArrayLike<number>, total: number): number {
    const last = weights.length - 1;
    let remaining = total * this.uniform();
    for (let index = 0; index < last; index++) {
      if (remaining < weights[index]) return index;
      remaining -= weights[index];
    }
    return last;
  }

  /** All 64 bits of one draw, unsigned. */
  bits(): bigint {
    this.returnUnused();
    return this.generator.draw();
  }

  private prepareExponential(): void {
    if (this.next >= this.uniformEnd) this.refill(this.converted === this.uniformEnd);
    if (this.exponentialEnd > 0) return;
    this.buffer[this.next] = -ln(1 - this.buffer[this.next]);
    this.converted++;
  }

  private refill(exponentials: boolean): void {
    const size = this.buffer.length;
    if (this.next < size) this.returnUnused();
    else if (size < LARGEST_FILL) this.buffer = allocate(Float64Array, Math.max(size * 4, SMALLEST_FILL));
    this.generator.fill(this.buffer, exponentials);
    this.next = 0;
    this.converted = 0;
    this.uniformEnd = exponentials ? 0 : this.buffer.length;
    this.exponentialEnd = exponentials ? this.buffer.length : 0;
  }

  private returnUnused(): void {
    this.generator.rewind(this.buffer.length - this.next);
    this.next = this.buffer.length;
  }
}
