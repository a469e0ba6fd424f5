const MAX_EXACT_VALUES = 100_000;
const SMALLEST_TABLE_BITS = 2;
const GOLDEN_RATIO = 0x9e3779b1 | 0;
/** Multiplying by this and subtracting rounds to 10 significant bits (Veltkamp), an error below 0.1%. */
const ROUNDER = 0x800_0000_0000 + 1;
/** Beyond this the product would overflow, so the value is scaled down by a power of two while it is rounded. */
const HUGE = 1e290;
const HUGE_SCALE = 0x4_0000_0000_0000;

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const NO_VALUES = new Float64Array(0);

/**
 * Weighted quantiles of finite values: a hash table of the weight at each distinct value. Past 100,000 distinct values
 * it becomes a sketch by rounding them all to 10 significant bits, which leaves at most 512 in each power of two.
 */
export class Quantiles {
  /** Pairs of a value and its weight, by open addressing. A weight of 0 marks a free pair. */
  private table = new Float64Array(2 << SMALLEST_TABLE_BITS);
  private tableBits = SMALLEST_TABLE_BITS;
  private distinct = 0;
  /** The table is rebuilt when it has more distinct values than this. */
  private room = 1 << (SMALLEST_TABLE_BITS - 1);
  private rounding = false;
  /** The true extremes, kept while rounding so that no quantile lies outside them. */
  private least = Infinity;
  private greatest = -Infinity;
  private sorted = NO_VALUES;

  add(value: number, weight: number): void {
    if (!(weight > 0)) return;
    // Adding 0 makes one value of -0 and 0.
    const key = (this.rounding ? this.round(value) : value) + 0;
    const { table } = this;
    const index = this.find(key);
    const before = table[index + 1];
    table[index] = key;
    table[index + 1] = before + weight;
    if (before === 0 && ++this.distinct > this.room) this.rebuild();
  }

  /**
   * The least value such that the weight at or below it, times 100, is at least `percent * totalWeight`; failing that
   * the greatest value, and NaN if there is none.
   */
  at(percent: number, totalWeight: number): number {
    if (this.sorted.length !== this.distinct) this.sort();
    const { sorted, table } = this;
    const wanted = percent * totalWeight;
    let value = Number.NaN;
    let weight = 0;
    for (let rank = 0; rank < sorted.length; rank++) {
      value = sorted[rank];
      weight += table[this.find(value) + 1];
      if (weight * 100 >= wanted) break;
    }
    return this.rounding ? Math.min(Math.max(value, this.least), this.greatest) : value;
  }

  /** Where the value's pair is, or else the free pair that it would take. */
  private find(value: number): number {
    const { table } = this;
    double[0] = value;
    // The rotation gives neighbouring rounded values consecutive numbers, which the golden ratio spreads evenly.
    const mixed = ((words[1] >>> 11) | (words[1] << 21)) ^ words[0];
    let index = (Math.imul(mixed, GOLDEN_RATIO) >>> (32 - this.tableBits)) << 1;
    while (table[index] !== value && table[index + 1] !== 0) index = (index + 2) & (table.length - 1);
    return index;
  }

  private round(value: number): number {
    if (value < this.least) this.least = value;
    if (value > this.greatest) this.greatest = value;
    return Math.abs(value) < HUGE ? tenBits(value) : tenBits(value / HUGE_SCALE) * HUGE_SCALE;
  }

  private rebuild(): void {
    const old = this.table;
    const startsRounding = !this.rounding && this.distinct > MAX_EXACT_VALUES;
    this.rounding ||= startsRounding;
    this.tableBits = startsRounding ? 15 : this.tableBits + 2;
    this.table = new Float64Array(2 << this.tableBits);
    this.room = Math.min(1 << (this.tableBits - 1), this.rounding ? Infinity : MAX_EXACT_VALUES);
    this.distinct = 0;
    this.sorted = NO_VALUES;
    const { least, greatest } = this;
    for (let index = 0; index < old.length; index += 2) this.add(old[index], old[index + 1]);
    // Values that were rounded already say nothing about the true extremes.
    if (least <= greatest) [this.least, this.greatest] = [least, greatest];
  }

  private sort(): void {
    const { table } = this;
    const values = new Float64Array(this.distinct);
    for (let index = 0, count = 0; index < table.length; index += 2) {
      if (table[index + 1] !== 0) values[count++] = table[index];
    }
    this.sorted = values.sort();
  }
}

function tenBits(value: number): number {
  const spread = value * ROUNDER;
  return spread - (spread - value);
}
