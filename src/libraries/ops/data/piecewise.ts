import { TimeGrid } from "../../../numerics/grid.ts";

export interface Shape {
  readonly interpolation: "step" | "linear";
  /** Whether a linear function carries on along its end segments, rather than staying flat. */
  readonly extrapolate?: boolean;
}

/** Why these cannot be the x values of a table, and the point at fault; the period's place is after the last. */
export function faultOf(xs: ArrayLike<number>, period?: number): { point: number; message: string } | undefined {
  for (let point = 1; point < xs.length; point++) {
    if (xs[point] < xs[point - 1]) {
      return { point, message: `the table is not sorted: ${xs[point]} comes after ${xs[point - 1]}` };
    }
  }
  if (period === undefined) return undefined;
  const [first, last] = [xs[0], xs[xs.length - 1]];
  if (period <= 0) return { point: xs.length, message: `the period must be above 0, not ${period}` };
  // The margin lets a table end on the first point of its next period, whatever the rounding.
  if (!(last - first > period * (1 + 1e-12))) return undefined;
  return { point: xs.length, message: `the points run from ${first} to ${last}, further than the period of ${period}` };
}

/**
 * A function given by points in order of x. Two points with one x make a jump, and the later one holds there.
 * With a period, the points recur for ever in both directions, at times that gather no rounding error.
 */
export class Piecewise {
  private readonly isStep: boolean;
  private readonly extrapolates: boolean;
  /** The recurrences of each point, made when first needed. */
  private readonly recurrences: (TimeGrid | undefined)[] = [];

  constructor(
    readonly xs: Float64Array,
    readonly ys: Float64Array,
    shape: Shape,
    readonly period?: number,
  ) {
    const fault = faultOf(xs, period);
    if (fault) throw new Error(fault.message);
    this.isStep = shape.interpolation === "step";
    this.extrapolates = shape.extrapolate === true && xs.length > 1;
  }

  at(x: number): number {
    const point = this.lastPointBy(x);
    if (this.period === undefined && (point < 0 || point === this.xs.length - 1)) return this.outside(x, point);
    return this.isStep ? this.yOf(point) : this.along(point, x);
  }

  /** The x of the first point beyond `x`; infinite if there is none. */
  nextPointAfter(x: number): number {
    const next = this.lastPointBy(x) + 1;
    return this.period === undefined && next === this.xs.length ? Number.POSITIVE_INFINITY : this.xOf(next);
  }

  private outside(x: number, point: number): number {
    const segment = point < 0 ? 0 : point - 1;
    if (this.extrapolates && this.xs[segment] < this.xs[segment + 1]) return this.along(segment, x);
    return this.ys[Math.max(point, 0)];
  }

  private along(point: number, x: number): number {
    const left = this.xOf(point);
    const low = this.yOf(point);
    return low + ((this.yOf(point + 1) - low) * (x - left)) / (this.xOf(point + 1) - left);
  }

  /** Points are numbered on through the periods, and back from -1 through those before the first. */
  private lastPointBy(x: number): number {
    const { xs, period } = this;
    let reached = -1;
    let beyond = xs.length;
    if (period !== undefined) {
      const cycle = Math.floor((x - xs[0]) / period);
      reached = (cycle - 1) * xs.length;
      beyond = (cycle + 2) * xs.length;
      if (!Number.isSafeInteger(Math.abs(cycle * xs.length) * 2)) throw new Error(`${x} is too many periods away`);
    }
    while (beyond - reached > 1) {
      const middle = reached + Math.floor((beyond - reached) / 2);
      if (this.xOf(middle) <= x) reached = middle;
      else beyond = middle;
    }
    return reached;
  }

  private xOf(point: number): number {
    const { xs, period } = this;
    if (period === undefined) return xs[point];
    const cycle = Math.floor(point / xs.length);
    const index = point - cycle * xs.length;
    if (cycle <= 0) return xs[index] + cycle * period;
    this.recurrences[index] ??= new TimeGrid(xs[index], period);
    return this.recurrences[index].at(cycle);
  }

  private yOf(point: number): number {
    const { length } = this.ys;
    return this.ys[point - Math.floor(point / length) * length];
  }
}
