import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { meanAndVariance, replicate } from "../support/models.ts";

const document = JSON.parse(readFileSync(join(process.env.OSDL_STANDARD, "examples/clinic-hybrid.osdl.json"), "utf8"));
document.experiments[0].replications = 200;
const reports = replicate(document);

// The means and standard errors are an independent implementation's, over as many replications.
test.each([
  ["triage.length", 0.708, 0.049],
  ["doctors.utilization", 0.576, 0.006],
  ["fatigue.value", 0.288, 0.003],
  ["patients.inState.sick", 2.232, 0.053],
])("the standard's hybrid clinic has a mean %s of %d", (output, expected, standardError) => {
  const { mean } = meanAndVariance(reports.map(({ results }) => results[output].summary.stats.mean));
  expect(Math.abs(mean - expected)).toBeLessThan(3 * Math.SQRT2 * standardError);
});
