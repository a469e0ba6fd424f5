import { Stream } from "./stream.ts";

/** The seed of one run. Scenarios count from 0 and replications from 1; the very first run keeps the experiment's. */
export function runSeed(experimentSeed: number, scenario: number, replication: number): number {
  if (scenario === 0 && replication === 1) return experimentSeed;
  return Number(new Stream(experimentSeed, `run:${scenario}:${replication}`).bits() >> 11n);
}
