import fc from "fast-check";
import { expect, test } from "vitest";
import { builtInLibraries } from "../../src/libraries/index.ts";
import { centreOf, distance, overlap } from "../../src/render/diagram/geometry.ts";
import { modelGraph } from "../../src/render/diagram/graph.ts";
import { layOut } from "../../src/render/diagram/layout.ts";
import { documentOf } from "../support/models.ts";

const definitions = builtInLibraries.map(({ definition }) => definition);
const reading = (...ids) => ({ expr: ids.map((id) => `${id}.value`).join(" + ") || "1" });
const stock = ["sd.stock", { initial: 1 }];

async function boxesOf(components, chains, elements = []) {
  const graph = modelGraph(documentOf(components, chains).model, definitions);
  return (await layOut(graph, [{ id: "main", elements }])).boxes;
}

test("auxiliaries go beside a flow, and leave its pipe straight", async () => {
  const auxiliary = ["sd.auxiliary", { value: 1 }];
  const components = { cup: stock, a: auxiliary, b: auxiliary, loss: ["sd.flow", { rate: reading("a", "b", "cup") }] };
  const boxes = await boxesOf(components, ["cup > loss"]);
  const [cup, a, b, loss] = Object.keys(components).map((id) => centreOf(boxes.get(id)));
  expect(loss.y).toBe(cup.y);
  expect(Math.max(distance(a, loss), distance(b, loss))).toBeLessThan(130);
});

test("a flow that a view leaves out goes in line with its stock", async () => {
  const components = { tank: stock, far: stock, fill: ["sd.flow", { rate: 1 }] };
  const elements = [
    { ref: "tank", x: 0, y: 0 },
    { ref: "far", x: 0, y: 900 },
  ];
  const boxes = await boxesOf(components, ["fill > tank"], elements);
  const [tank, fill] = ["tank", "fill"].map((id) => centreOf(boxes.get(id)));
  expect(fill.y).toBe(tank.y);
  expect(fill.x).toBeLessThan(tank.x);
});

test("every component has a place of its own, even where a view heaps them up", async () => {
  const place = fc.record({ x: fc.constantFrom(0, 5, 100, 400), y: fc.constantFrom(0, 60, 300) });
  const auxiliary = fc.record({ reads: fc.array(fc.nat(20), { maxLength: 3 }), at: fc.option(place) });
  const property = fc.asyncProperty(fc.array(auxiliary, { maxLength: 40 }), async (auxiliaries) => {
    const components = { a20: stock, drain: ["sd.flow", { rate: reading("a0") }] };
    for (const [k, { reads }] of auxiliaries.entries()) {
      components[`a${k}`] ??= ["sd.auxiliary", { value: reading(...reads.map((other) => `a${other}`)) }];
    }
    const elements = auxiliaries.flatMap(({ at }, k) => (at ? { ref: `a${k}`, ...at } : []));
    const boxes = [...(await boxesOf(components, ["a20 > drain"], elements)).values()];
    expect(boxes).toHaveLength(Object.keys(components).length);
    expect(boxes.filter((a, k) => boxes.slice(0, k).some((b) => overlap(a, b)))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a resource points to what uses it, and what assigns to a variable points to that", () => {
  const components = {
    staff: ["ops.resource"],
    total: ["ops.variable"],
    work: ["ops.station", { serviceTime: 1, resources: { staff: 1 } }],
    add: ["ops.assign", { set: { "total.value": 1 } }],
  };
  const { edges } = modelGraph(documentOf(components).model, definitions);
  expect(edges.map(({ from, to }) => `${from} > ${to}`)).toEqual(["staff > work", "add > total"]);
});
