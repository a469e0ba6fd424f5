import { documentOf, runOf } from "../../support/models.ts";

const spec = (value) => (typeof value === "string" ? { expr: value } : value);

/** A string is an expression. */
export const stock = (initial, { min, max, ...rest } = {}) => [
  "sd.stock",
  {
    initial: spec(initial),
    ...(min !== undefined && { min: spec(min) }),
    ...(max !== undefined && { max: spec(max) }),
    ...rest,
  },
];
export const flow = (rate) => ["sd.flow", { rate: spec(rate) }];
export const auxiliary = (value) => ["sd.auxiliary", { value: spec(value) }];
export const unit = { dist: "uniform", min: 0, max: 1 };

export function system(components, chains = [], { dt = 1, method = "euler", parameters, ...experiment } = {}) {
  return documentOf(components, chains, experiment, {
    time: { integration: { method, dt } },
    parameters: Object.entries(parameters ?? {}).map(([name, value]) => ({ name, default: value })),
  });
}

/** The results of a run that must complete. */
export function resultsOf(document, options = {}) {
  const report = runOf(document, options).run();
  if (report.status !== "completed") throw new Error(JSON.stringify(report.diagnostics));
  return report.results;
}

/** The values of a series. */
export const valuesOf = (results, path) => results[path].timeseries.values;
