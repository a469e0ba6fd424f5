import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadModel, Run } from "../../../dist/index.js";
import { final, series } from "../../support/models.ts";
import { documentOfModel, integrate, models } from "./reference.ts";

const pathsOf = ({ stocks, equations }) => [...stocks, ...equations].map(({ path }) => path);
const experimentOf = (model, outputs) => loadModel(documentOfModel(model, outputs)).experiment();

describe("any system", () => {
  it("matches a plain interpreter bit for bit, recorded at every step or only at the end", () => {
    const outcomes = new Set();
    const property = fc.property(models, (model) => {
      const { history, failed } = integrate(model);
      const paths = pathsOf(model);
      const watched = new Run(
        experimentOf(
          model,
          paths.map((path) => series(path, 1 / model.perUnit)),
        ),
      ).run();
      const quiet = new Run(experimentOf(model, paths.map(final))).run();
      outcomes.add(quiet.status);
      expect(quiet.status).toBe(failed ? "failed" : "completed");
      expect([quiet.finalTime, quiet.diagnostics]).toEqual([watched.finalTime, watched.diagnostics]);
      if (failed) return;
      for (const path of paths) {
        expect(watched.results[path].timeseries.values, path).toEqual(history.map((values) => values[path]));
        expect(quiet.results[path].final.value, path).toBe(history.at(-1)[path]);
      }
    });
    fc.assert(property, { numRuns: 80, seed: 1, endOnFailure: true });
    expect(outcomes).toEqual(new Set(["completed", "failed"]));
  });

  it("is the same at every pause, whether it is stepped, run in pieces or traced", () => {
    const property = fc.property(models, fc.integer({ min: 5, max: 25 }), (model, steps) => {
      const paths = pathsOf(model);
      const experiment = experimentOf(model, [series(paths[0], 1.3), ...paths.slice(1).map(final)]);
      const stateOf = (run) => [run.time, run.report ?? paths.map((path) => run.read(path))];
      const start = (options = {}) => [new Run(experiment, options), new Run(experiment, options)];
      const change = (run) => run.report ?? run.setParameter("gain", 1.5);

      // A listener to an event that never comes keeps a run to one boundary at a time.
      const [leaping, walking] = start();
      walking.subscribe(() => undefined, { types: ["entity.created"] });
      for (const act of [(run) => run.advance(steps), (run) => run.runThrough(1.7), change, (run) => run.run()]) {
        act(leaping);
        act(walking);
        expect(stateOf(leaping)).toEqual(stateOf(walking));
      }

      const [whole, stepped] = start({ budgets: { steps: 2 * steps } });
      while (!stepped.step());
      expect(whole.run()).toEqual(stepped.report);
      const { trace, ...traced } = new Run(experiment, { trace: true }).run();
      expect(traced).toEqual(new Run(experiment).run());
    });
    fc.assert(property, { numRuns: 80, seed: 2, endOnFailure: true });
  });

  it("stops and records its changes alike, whether or not it leaps", () => {
    const reasons = new Set();
    const property = fc.property(models, fc.nat(), fc.integer({ min: -2, max: 9 }), (model, pick, level) => {
      const paths = pathsOf(model);
      const document = documentOfModel(
        model,
        paths.map((path) => series(path)),
      );
      document.experiments[0].stopWhen = `${paths[pick % paths.length]} > ${level}${pick % 2 ? " && time() > 1" : ""}`;
      const experiment = loadModel(document).experiment();
      const { trace, ...traced } = new Run(experiment, { trace: true }).run();
      reasons.add(traced.reason);
      expect(new Run(experiment).run()).toEqual(traced);
    });
    fc.assert(property, { numRuns: 120, seed: 3, endOnFailure: true });
    expect([...reasons]).toEqual(expect.arrayContaining(["condition", "endTime"]));
  });
});
