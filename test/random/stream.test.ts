import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cos, ln } from "../../src/numerics/elementary.ts";
import { runSeed } from "../../src/random/seeds.ts";
import { Stream } from "../../src/random/stream.ts";
import { ReferenceStream } from "./reference-stream.ts";

const seeds = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n });
const unbuffered = {
  bits: (stream: ReferenceStream) => stream.bits(),
  uniform: (stream: ReferenceStream) => stream.uniform(),
  exponential: (stream: ReferenceStream) => -ln(1 - stream.uniform()),
  normal: (stream: ReferenceStream) =>
    Math.sqrt(-2 * ln(1 - stream.uniform())) * cos(6.283185307179586 * stream.uniform()),
};

describe("a stream", () => {
  test("is seeded from the UTF-8 of a label of any length", () => {
    fc.assert(
      fc.property(seeds, fc.string({ unit: "binary", maxLength: 900, size: "max" }), (seed, label) => {
        expect(new Stream(seed, label).bits()).toBe(new ReferenceStream(seed, label).bits());
      }),
      { seed: 1, examples: [[0n, ""]] },
    );
  });

  test("gives any mixture of calls, interleaved with other streams, the draws that they would get unbuffered", () => {
    const burst = fc.tuple(fc.nat(1), fc.constantFrom(...Object.keys(unbuffered)), fc.oneof(fc.nat(9), fc.nat(400)));
    fc.assert(
      fc.property(seeds, fc.array(burst, { maxLength: 20, size: "max" }), (seed, bursts) => {
        const streams = ["a", "b"].map((label) => new Stream(seed, label));
        const references = ["a", "b"].map((label) => new ReferenceStream(seed, label));
        for (const [which, call, length] of bursts) {
          const expected = Array.from({ length }, () => unbuffered[call](references[which]));
          expect(Array.from({ length }, () => streams[which][call]())).toEqual(expected);
        }
      }),
      { seed: 1 },
    );
  });

  test("makes exponentials in bulk with the same bits as the plain logarithm", () => {
    const [bulk, plain] = [new Stream(1, "s"), new Stream(1, "s")];
    let differences = 0;
    for (let count = 0; count < 3_000_000; count++) differences += +(bulk.exponential() !== -ln(1 - plain.uniform()));
    expect(differences).toBe(0);
  });

  test("picks by walking the weights, and falls back on the last", () => {
    const [stream, reference] = [new Stream(3, "s"), new ReferenceStream(3n, "s")];
    for (let count = 0; count < 200; count++) {
      const x = 8 * reference.uniform();
      expect(stream.weightedPick([0, 1, 0, 3, 2], 8)).toBe(x < 1 ? 1 : x < 4 ? 3 : 4);
      expect(stream.pick(7)).toBe(Math.floor(7 * reference.uniform()));
    }
  });
});

describe("run seeds", () => {
  test("start with the experiment's own", () => {
    expect(runSeed(42, 0, 1)).toBe(42);
  });

  test("are otherwise the top 53 bits of a draw from the run's stream", () => {
    expect(runSeed(42, 0, 2)).toBe(new ReferenceStream(42n, "run:0:2").uniform() * 2 ** 53);
    expect(runSeed(2 ** 53 - 1, 3, 1)).toBe(new ReferenceStream(2n ** 53n - 1n, "run:3:1").uniform() * 2 ** 53);
  });
});
