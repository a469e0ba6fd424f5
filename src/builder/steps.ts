import { defaultLimits } from "../document/limits.ts";
import { TimeGrid } from "../numerics/grid.ts";

/** The values from `first` up to `last`, for a sweep. They are worked in decimal, so steps of 0.1 do reach 0.3. */
export function steps(first: number, last: number, step = 1): number[] {
  if (!([first, last, step].every(Number.isFinite) && step > 0 && last >= first)) {
    throw new RangeError(`there are no steps of ${step} from ${first} up to ${last}`);
  }
  const grid = new TimeGrid(first, step);
  const length = grid.lastIndex(last) + 1;
  if (length > defaultLimits.runs) throw new RangeError(`${length} steps are more than the limit on runs`);
  return Array.from({ length }, (_, index) => grid.at(index));
}
