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
