import { expect } from "vitest";
import { arrivalsAt, documentOf, errorsOf, runOf } from "../../support/models.ts";

export const expr = (source) => ({ expr: source });
/** Given whole numbers, it puts ties everywhere. */
export const among = (...samples) => ({ dist: "empirical", samples });
export const at = (times, attributes?) => [
  "ops.source",
  { times, entityType: "job", ...(attributes && { attributes }) },
];
export const station = (serviceTime, params = {}) => ["ops.station", { serviceTime, ...params }];
export const sink = ["ops.sink"];

/** Runs a small model to its end, and tells who entered which component when. */
export function play(components, chains, experiment = {}, model = {}) {
  const run = runOf(documentOf(components, chains, experiment, model), { trace: true });
  const report = run.run();
  expect(report.status, JSON.stringify(report.diagnostics)).toBe("completed");
  return {
    report,
    read: (path) => run.read(path),
    times: (id) => arrivalsAt(report, id).map(([time]) => time),
    /** Such as `"3@10"`: entity number 3, at time 10. */
    visits: (id) => arrivalsAt(report, id).map(([time, name]) => `${name.split("#")[1]}@${time}`),
    mean: (path) => (report.tallies[path] ?? report.results[path].summary.stats).mean,
  };
}

/** The message with which a run fails. */
export function failureOf(components, chains, model = {}) {
  const report = runOf(documentOf(components, chains, {}, model)).run();
  expect(report.status).toBe("failed");
  return report.diagnostics.at(-1).message;
}

export const codesOf = (components, chains) => errorsOf(documentOf(components, chains)).map(({ code }) => code);
