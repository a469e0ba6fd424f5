import fc from "fast-check";
import { expect, test } from "vitest";
import { AgentSet, NOBODY } from "../../../src/libraries/abm/agent-set.ts";

test("a set of agents is walked in index order, at any size", () => {
  const cases = fc.constantFrom(1, 31, 32, 64, 1024, 2047, 2048, 70_000).chain((size) => {
    const agents = fc.array(fc.nat(size - 1));
    return fc.tuple(fc.constant(size), agents, agents);
  });
  fc.assert(
    fc.property(cases, ([size, added, deleted]) => {
      const set = new AgentSet(size);
      for (const agent of [...added, ...deleted]) set.add(agent);
      for (const agent of deleted) set.delete(agent);
      const walked = [];
      for (let agent = set.firstFrom(0); agent !== NOBODY; agent = set.firstFrom(agent + 1)) walked.push(agent);
      expect(walked).toEqual([...new Set(added)].filter((agent) => !deleted.includes(agent)).sort((a, b) => a - b));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([0, 1, 31, 32, 64, 2047, 2048, 5000])(
  "a set that is given all of %d agents holds those and no more",
  (size) => {
    const set = new AgentSet(size);
    set.addAll();
    const walked = [];
    for (let agent = set.firstFrom(0); agent !== NOBODY; agent = set.firstFrom(agent + 1)) {
      walked.push(agent);
      set.delete(agent);
    }
    expect(walked).toEqual([...Array(size).keys()]);
    expect(set.firstFrom(0)).toBe(NOBODY);
  },
);
