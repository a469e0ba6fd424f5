import { type Content, markup } from "../markup.ts";
import { type Point, path, through } from "../picture.ts";
import { between, distance, toward } from "./geometry.ts";

/** A line with a solid head at its end. */
export function drawArrow(route: readonly Point[], style = "", headLength = 8): Content {
  const { shaft, head } = splitHead(route, headLength, 0.45);
  return [path(through(shaft), `stroke ${style}`), path(head, "solid")];
}

/** The double line of a flow, with an open head. */
export function drawPipe(route: readonly Point[]): Content {
  const { shaft, head } = splitHead(route, 11, 0.75);
  const line = through(shaft);
  return [path(line, "pipe"), path(line, "bore"), path(head, "outline")];
}

/** The point half way along a route. */
export function midpoint(route: readonly Point[]): Point {
  const lengths = route.slice(1).map((point, k) => distance(route[k], point));
  let remaining = lengths.reduce((sum, length) => sum + length, 0) / 2;
  for (const [k, length] of lengths.entries()) {
    if (remaining < length) return between(route[k], route[k + 1], remaining / length);
    remaining -= length;
  }
  return route[0];
}

function splitHead(route: readonly Point[], length: number, flare: number): { shaft: Point[]; head: Content } {
  const tip = route[route.length - 1];
  const last = Math.max(
    route.findLastIndex((point) => distance(point, tip) > length),
    0,
  );
  const base = toward(tip, route[last], length);
  const [dx, dy] = [(tip.y - base.y) * flare, (base.x - tip.x) * flare];
  const corners = [tip, { x: base.x + dx, y: base.y + dy }, { x: base.x - dx, y: base.y - dy }];
  return { shaft: [...route.slice(0, last + 1), base], head: markup`${through(corners)}Z` };
}
