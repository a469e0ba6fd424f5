import fc from "fast-check";
import { expect, test } from "vitest";
import { regionAround, sighted } from "../../studio/canvas/sight.ts";

/** A row of items 1,000 apart, and one line from the first to the last. */
function row(count) {
  const items = Array.from({ length: count }, (_, k) => ({
    id: `n${k}`,
    footprint: { x: 1000 * k, y: 0, width: 100, height: 50 },
  }));
  const line = (from, to) => ({ route: [from, to].map((k) => ({ x: 1000 * k, y: 25 })) });
  return { items, lines: [line(0, count - 1), line(0, 1)], scenery: [] };
}
const near = { x: 4500, y: 0, width: 2000, height: 500 };
const all = { x: 0, y: 0, width: 1e7, height: 500 };

test("a small drawing is always drawn whole", () => {
  expect(sighted(row(600), near, true)).toEqual({ ...row(600), isOverview: false });
});

test("a large one keeps what reaches into sight, and the item in focus", () => {
  const { items, lines, isOverview } = sighted(row(1000), near, true, "n900");
  expect([items.map(({ id }) => id), lines.length, isOverview]).toEqual([["n5", "n6", "n900"], 1, false]);
});

test("an overview never takes the place of names that could be read", () => {
  expect([true, false].map((isDistant) => sighted(row(1000), all, isDistant).isOverview)).toEqual([true, false]);
});

test("the region holds the sight, and little more", () => {
  const [place, extent] = [fc.integer({ min: -1e6, max: 1e6 }), fc.integer({ min: 100, max: 1e5 })];
  const property = fc.property(fc.record({ x: place, y: place, width: extent, height: extent }), (sight) => {
    const region = regionAround(sight);
    const margins = [
      sight.x - region.x,
      sight.y - region.y,
      region.x + region.width - sight.x - sight.width,
      region.y + region.height - sight.y - sight.height,
    ];
    return margins.every((margin) => margin >= 0 && margin <= Math.max(sight.width, sight.height) / 6);
  });
  fc.assert(property, { seed: 1 });
});
