import { Stream } from "../../src/random/stream.ts";

/** Seeded choices, for input that is built step by step. */
export class Chance extends Stream {
  constructor(seed) {
    super(seed, "fuzz");
  }

  of(options) {
    return options[this.pick(options.length)];
  }

  odds(share) {
    return this.uniform() < share;
  }

  list(most, make) {
    return Array.from({ length: this.pick(most + 1) }, make);
  }
}

/** The seeds to try. `OSDL_FUZZ=100` tries a hundred times as many. */
export const seeds = (count) => Array.from({ length: count * Number(process.env.OSDL_FUZZ ?? 1) }, (_, seed) => seed);

/** Names that every JavaScript object has already. */
export const inheritedNames = ["__proto__", "constructor", "toString", "valueOf", "hasOwnProperty"];

export const oddNumbers = [-1, -0.5, 0.1, 1e-9, 5e-324, 1e9, 2 ** 31, 2 ** 32, 2 ** 53, 1e300, -1e300, 1.7e308];
