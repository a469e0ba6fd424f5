import { expect, it } from "vitest";
import { loadModel, Run } from "../../dist/index.js";
import { runsOf } from "./reference/experiment.ts";
import { ReferenceRun } from "./reference/kernel.ts";
import { randomModel } from "./reference/random-model.ts";

const lineOf = ({ seq, time, type, source, payload }) => `${seq} ${time} ${type} ${source} ${JSON.stringify(payload)}`;
const linesOf = (trace) => trace.map(lineOf).join("\n");
const outcomeOf = ({ seed, status, reason, finalTime, results, tallies }) => ({
  seed,
  status,
  reason,
  finalTime,
  results,
  tallies,
});

it("agrees with a plain simulator on random models, in every event and every bit of the results", () => {
  for (let model = 0; model < 120; model++) {
    const document = randomModel(model);
    const commonRandomNumbers = model % 2 === 0;
    const experiment = loadModel(document).experiment("main", { commonRandomNumbers });
    for (const { scenario, replication, parameters, seed } of runsOf(document, commonRandomNumbers)) {
      const expected = new ReferenceRun(document, parameters, seed).run();
      const [traced, untraced] = [true, false].map((trace) =>
        new Run(experiment, { scenario, replication, trace }).run(),
      );
      expect(linesOf(traced.trace), `model ${model}`).toBe(linesOf(expected.trace));
      for (const report of [traced, untraced]) expect(outcomeOf(report), `model ${model}`).toEqual(outcomeOf(expected));
    }
  }
}, 30_000);
