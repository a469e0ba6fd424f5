import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { loadModel, Run } from "../dist/index.js";
import { exampleNames, exampleText } from "./support/examples.ts";

/** A series is pinned by its length and a digest, to keep the snapshot readable. */
function shorten(key, value) {
  if (key !== "timeseries") return value;
  return `${value.times.length} points, ${createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16)}`;
}

// These figures are the engine's own. If a change moves one on purpose, say so in the changelog and run `vitest -u`.
test.each(exampleNames)("%s keeps its seeded results", (file) => {
  const model = loadModel(exampleText(file));
  const lines = model.document.experiments.flatMap(({ name }) => {
    const experiment = model.experiment(name);
    const last = { scenario: experiment.scenarioCount - 1, replication: experiment.replications };
    const { seed, finalTime, results, tallies } = new Run(experiment, last).run();
    const figures = [...Object.entries(results), ...Object.entries(tallies)];
    return [
      `${name}: seed ${seed}, until ${finalTime}`,
      ...figures.map(([key, value]) => `  ${key} ${JSON.stringify(value, shorten)}`),
    ];
  });
  expect(lines.join("\n")).toMatchSnapshot();
});
