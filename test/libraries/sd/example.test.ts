import { expect, it } from "vitest";
import { loadModel } from "../../../src/libraries/load.ts";
import { Run } from "../../../src/run/run.ts";
import { exampleText } from "../../support/examples.ts";

it("settles the fishery where a boat just pays its way", () => {
  const experiment = loadModel(exampleText("fishery.osdl.json")).experiment("fees");
  for (const { index, parameters } of experiment.scenarios) {
    const fish = (1.5 + parameters.fee) / 0.005;
    const { results } = new Run(experiment, { scenario: index }).run();
    expect(results.landings.final.value).toBeCloseTo(0.5 * fish * (1 - fish / 1000), 2);
  }
});
