import fc from "fast-check";
import { expect, test } from "vitest";
import { buildNetwork } from "../../../src/libraries/abm/networks/build.ts";
import { Stream } from "../../../src/random/stream.ts";
import { expectMean, meanAndVariance } from "../../support/models.ts";

function rowsOf(plan, size, seed = 1) {
  const network = buildNetwork(plan, size, new Stream(seed, "network"));
  return network && Array.from({ length: size }, (_, agent) => [...network.listed.subarray(0, network.list(agent))]);
}

/** The share of pairs of an agent's neighbours that are neighbours too. */
function clustering(rows) {
  let [closed, pairs] = [0, 0];
  for (const row of rows) {
    pairs += row.length * (row.length - 1);
    for (const neighbour of row) closed += rows[neighbour].filter((other) => row.includes(other)).length;
  }
  return closed / pairs;
}

const degrees = (rows) => rows.map((row) => row.length);

test("every network is undirected and in order, with no loop or repeat", () => {
  const plans = fc.record({
    topology: fc.constantFrom("random", "smallWorld"),
    k: fc.integer({ min: 1, max: 50 }),
    p: fc.constantFrom(0, 1e-300, 0.05, 0.5, 0.95, 1),
  });
  fc.assert(
    fc.property(plans, fc.nat(60), fc.nat(), (plan, size, seed) => {
      const rows = rowsOf(plan, size, seed);
      if (!rows) return true;
      if (plan.topology === "smallWorld") expect(rows.flat().length).toBe(2 * size * Math.max(plan.k >> 1, 1));
      return rows.every((row, agent) =>
        row.every((other, place) => other !== agent && rows[other].includes(agent) && !(row[place - 1] >= other)),
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a random network has binomial degrees, and clustering p", () => {
  const [size, p] = [1000, 0.02];
  const rows = rowsOf({ topology: "random", p }, size);
  const { mean, variance } = meanAndVariance(degrees(rows));
  const expected = (size - 1) * p;
  expect(Math.abs(mean - expected)).toBeLessThan(4 * Math.sqrt((2 * expected) / size));
  expect(Math.abs(variance / (expected * (1 - p)) - 1)).toBeLessThan(4 * Math.sqrt(2 / size));
  expect(Math.abs(clustering(rows) / p - 1)).toBeLessThan(0.12);
});

test("in a random network the first pair and the last are as likely as any", () => {
  const samples = Array.from({ length: 2000 }, (_, seed) => rowsOf({ topology: "random", p: 0.4 }, 4, seed));
  expectMean(
    samples.map((rows) => Number(rows[0].includes(1))),
    0.4,
    0.15,
  );
  expectMean(
    samples.map((rows) => Number(rows[2].includes(3))),
    0.4,
    0.15,
  );
});

test.each([0, 0.1, 0.4])("a small world with p = %d has the degrees and clustering that theory gives", (p) => {
  const [size, k] = [4000, 10];
  const rows = rowsOf({ topology: "smallWorld", k, p }, size);
  const { mean, variance } = meanAndVariance(degrees(rows));
  // Of the k / 2 edges that point at an agent a binomial number stay, and a Poisson number are moved to it.
  const expectedVariance = (k / 2) * p * (2 - p);
  expect(mean).toBe(k);
  expect(Math.abs(variance - expectedVariance)).toBeLessThanOrEqual(0.12 * expectedVariance);
  // A triangle of the lattice survives if its three edges do.
  const triangles = ((3 * k * (k - 2)) / 4) * (1 - p) ** 3;
  expect(Math.abs(clustering(rows) - triangles / (k * (k - 1) + expectedVariance))).toBeLessThan(0.015);
});
