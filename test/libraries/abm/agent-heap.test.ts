import fc from "fast-check";
import { expect, test } from "vitest";
import { AgentHeap } from "../../../src/libraries/abm/agent-heap.ts";

test("a heap gives up its agents by key, after any additions and removals", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(99), fc.nat(50)), { maxLength: 300, size: "max" }), (toggles) => {
      const heap = new AgentHeap(new Int32Array(100));
      const keys = new Map();
      for (const [agent, key] of toggles) {
        if (keys.delete(agent)) heap.remove(agent);
        else heap.add(agent, keys.set(agent, key).get(agent));
      }
      const drained = [];
      for (; heap.size > 0; heap.remove(heap.first)) drained.push(keys.get(heap.first));
      expect(drained).toEqual([...keys.values()].sort((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test.each([7, 1e6])("a heap that reaches beyond its horizon keeps the order of %d different keys", (spread) => {
  const size = 6000;
  const draws = fc.sample(fc.noBias(fc.nat(spread)), { numRuns: 2 * size, seed: 1 });
  const heap = new AgentHeap(new Int32Array(size));
  const keys = draws.slice(0, size);
  for (const [agent, key] of keys.entries()) heap.add(agent, key);
  for (let agent = 0; agent < size; agent += 3) {
    heap.remove(agent);
    keys[agent] = draws[size + agent];
    heap.add(agent, keys[agent]);
  }
  const drained = [];
  for (; heap.size > 0; heap.remove(heap.first)) drained.push(keys[heap.first]);
  expect(drained).toEqual(keys.sort((a, b) => a - b));
});

test.each([50, 6000])("a heap of %d with a tie-break follows it among equal keys", (size) => {
  const draws = fc.sample(fc.noBias(fc.nat(1e9)), { numRuns: size, seed: 2 });
  const keyOf = (agent) => draws[agent] % 7;
  const heap = new AgentHeap(new Int32Array(size), { goesFirst: (agent, other) => draws[agent] < draws[other] });
  const agents = [...draws.keys()];
  for (const agent of agents) heap.add(agent, keyOf(agent));
  for (let agent = 0; agent < size; agent += 3) heap.remove(agent);
  const drained = [];
  for (; heap.size > 0; heap.remove(heap.first)) drained.push(draws[heap.first]);
  const kept = draws.filter((_, agent) => agent % 3 > 0);
  expect(drained).toEqual(kept.sort((a, b) => (a % 7) - (b % 7) || a - b));
});
