/** Ageing lasts for this many steps of a run. */
const STEPS = 2 ** 21;
/** The longest array that V8 still puts in the young generation, roughly. */
const LENGTH = 15_000;
const garbage: unknown[] = [];

/**
 * Storing a young object in an old one takes V8's slow write barrier, and in a run that allocates nothing, young objects
 * stay young: a queue then runs a fifth slower for ever. So a long run begins by making a megabyte of garbage now and
 * then, until a few collections have aged everything.
 */
export function ageObjects(stepsSoFar: number): void {
  if (stepsSoFar >= STEPS) return;
  for (let count = 0; count < 8; count++) garbage[0] = new Array(LENGTH);
}
