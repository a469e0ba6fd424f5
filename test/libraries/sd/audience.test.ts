import { describe, expect, it } from "vitest";
import { runOf, summary } from "../../support/models.ts";
import { flow, stock, system } from "./models.ts";

const ids = Array.from({ length: 14 }, (_, place) => `tank${place}`);

/** Tanks that drain at their own pace, and then stay empty. */
function tanks(count, experiment) {
  const own = ids.slice(0, count);
  const components = own.flatMap((id, place) => [
    [id, stock(100, { nonNegative: true })],
    [`${id}_drain`, flow(`${id}.value / ${place + 2} + 1`)],
  ]);
  const paths = own.flatMap((id) => [`${id}.value`, `${id}_drain.rate`]);
  const outputs = paths.map((path) => summary(path, "mean", "std", "min", "count", "median"));
  const chains = own.map((id) => `${id} > ${id}_drain`);
  return system(Object.fromEntries(components), chains, { dt: 0.01, duration: 40, outputs, ...experiment });
}

describe("observed boundaries give the same report at once as one by one", () => {
  it.each([
    [1, {}],
    [14, { warmup: 1.005 }],
    [3, { method: "rk4" }],
    [3, { stopWhen: "tank2.value < 30 && tank2.value > 29" }],
    [14, { stopWhen: "tank13.value + tank0_drain.rate < 20" }],
  ])("%d tanks, %o", (count, experiment) => {
    const stepped = runOf(tanks(count, experiment));
    while (!stepped.step());
    const report = runOf(tanks(count, experiment)).run();
    expect(report.reason === "condition").toBe("stopWhen" in experiment);
    expect(report.status).toBe("completed");
    expect(report).toEqual(stepped.report);
  });
});
