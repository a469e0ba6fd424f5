import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { replicate } from "../support/models.ts";

const standard = process.env.OSDL_STANDARD;
if (!standard) throw new Error("Set OSDL_STANDARD to the folder that holds the standard's data.");

function runExample(name: string, replications: number) {
  const document = JSON.parse(readFileSync(join(standard, `examples/${name}.osdl.json`), "utf8"));
  document.experiments[0].replications = replications;
  return replicate(document);
}

// The figures come from an independent implementation. The hybrid clinic has a file of its own.
describe("the standard's examples", () => {
  test("mm1-queue", () => {
    const figures = runExample("mm1-queue", 2).map(({ seed, results }) => ({
      seed,
      ...results["waiting.length"].summary.stats,
    }));
    expect(figures).toMatchObject([
      { seed: 7, mean: expect.closeTo(6.617750499895372, 9), count: 17877 },
      { seed: 4310901448202990, mean: expect.closeTo(11.252886189099744, 9), count: 18303 },
    ]);
  });

  test("sir-epidemic", () => {
    const [{ results }] = runExample("sir-epidemic", 1);
    const { times, values } = results["infected.value"].timeseries;
    expect([times.length, times[1]]).toEqual([161, 1]);
    expect(values[1]).toBeCloseTo(12.116385560227307, 9);
    expect(results["recovered.value"].timeseries.values.at(-1)).toBeCloseTo(942.7100856235826, 9);
  });
});
