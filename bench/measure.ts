// Times one run of the built engine and prints a Measurement: measure.ts WORKLOAD SIZE [--mixed]
import { timed } from "./timed.ts";
import { loadWorkload, type Measurement, type Workload, workloadNames } from "./workload.ts";

const { loadModel, Run }: typeof import("../src/index.ts") = await import(
  new URL("../dist/index.js", import.meta.url).href
);

const [name, sizeText, mixed] = process.argv.slice(2);
for (const otherName of mixed ? workloadNames.filter((other) => other !== name) : []) {
  const other = await loadWorkload(otherName);
  measure(other, other.quickSize);
}
console.log(JSON.stringify(measure(await loadWorkload(name), Number(sizeText))));

function measure(workload: Workload, size: number): Measurement {
  const document = workload.document(size);
  const [experiment, loadSeconds] = timed(() => loadModel(document).experiment());
  if (workload.warm) new Run(experiment).run();
  const [report, seconds] = timed(() => new Run(experiment).run());
  if (!report.results) throw new Error(`the run ended as ${report.status}: ${JSON.stringify(report.diagnostics)}`);
  return {
    ...workload.answer(report.results, size),
    seconds,
    loadSeconds,
    peakBytes: process.resourceUsage().maxRSS * 1024,
  };
}
