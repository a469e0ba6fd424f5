import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { distributions } from "../../src/random/distributions.ts";
import { Stream } from "../../src/random/stream.ts";

const standard = process.env.OSDL_STANDARD;
if (!standard) throw new Error("Set OSDL_STANDARD to the folder that holds the standard's data.");
const lines = readFileSync(join(standard, "machine/vectors/golden.txt"), "utf8").split("\n");

function vectors(kind: string): string[][] {
  const found = lines.map((line) => line.trim().split(/\s+/)).filter(([first]) => first === kind);
  if (found.length === 0) throw new Error(`golden.txt has no ${kind} lines`);
  return found.map((fields) => fields.slice(1));
}

const toDoubles = (patterns: string[]) => new Float64Array(BigUint64Array.from(patterns, BigInt).buffer);
const toPatterns = (values: number[]) => Array.from(new BigUint64Array(Float64Array.from(values).buffer), String);

describe("the standard's golden vectors", () => {
  test.each(vectors("stream"))("stream %s %s", (seed, label, ...draws) => {
    const stream = new Stream(BigInt(seed), label);
    expect(draws.map(() => String(stream.bits()))).toEqual(draws);
  });

  test.each(vectors("sample"))("sample %s %s", (name, seed, ...rest) => {
    const args = toDoubles(rest.slice(0, rest.indexOf(":")));
    const expected = rest.slice(rest.indexOf(":") + 1);
    const stream = new Stream(BigInt(seed), "s");
    expect(toPatterns(expected.map(() => distributions[name].sample(stream, args, Infinity)))).toEqual(expected);
  });

  test.each(vectors("pick"))("pick %s %s", (seed, count, ...indices) => {
    const stream = new Stream(BigInt(seed), "s");
    expect(indices.map(() => String(stream.pick(Number(count))))).toEqual(indices);
  });
});
