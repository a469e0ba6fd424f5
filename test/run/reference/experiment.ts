import { Stream } from "../../../src/random/stream.ts";

/** The scenario, replication, parameters and seed of each run of a document's first experiment. */
export function runsOf({ model, experiments: [experiment] }, commonRandomNumbers) {
  const { seed = 0, replications = 1, sweep = [] } = experiment;
  const defaults = Object.fromEntries(model.parameters.map((each) => [each.name, each.default]));
  const scenarios = sweep.reduce(
    (partial, { parameter, values }) =>
      partial.flatMap((each) => values.map((value) => ({ ...each, [parameter]: value }))),
    [{ ...defaults, ...experiment.parameters }],
  );
  const seedOf = (scenario, replication) =>
    scenario === 0 && replication === 1 ? seed : new Stream(seed, `run:${scenario}:${replication}`).uniform() * 2 ** 53;
  return scenarios.flatMap((parameters, scenario) =>
    Array.from({ length: replications }, (_, index) => ({
      scenario,
      replication: index + 1,
      parameters,
      seed: seedOf(commonRandomNumbers ? 0 : scenario, index + 1),
    })),
  );
}
