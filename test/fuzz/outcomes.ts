import shuttle from "../../examples/shuttle/library.mjs";
import { DocumentError, inspectModel, Run } from "../../src/index.ts";

/** What JavaScript says of a bug, and what a bug leaves in a message. */
const BUG =
  /is not (a function|iterable|defined|valid)|Cannot (read|set|convert|destructure)|Invalid (typed )?(array|string|count)|call stack|allocation failed|out of bounds|Unexpected (token|identifier|number)|\bundefined\b(?! here)|\[object /;

const limits = { agents: 20_000, networkEdges: 1e6, drawsPerSample: 10_000 };
const budgets = {
  stepsPerInstant: 1000,
  liveEntities: 5000,
  blockedEntities: 5000,
  pendingMessages: 5000,
  recordedPoints: 20_000,
};

/** Throws unless each problem or diagnostic is one that was meant for the user. */
export function refuseBugs(findings) {
  for (const { code, message, fix = "" } of findings) {
    const isBug = ["library-fault", "invalid-schema", "kernel.runtime"].includes(code) || BUG.test(`${message} ${fix}`);
    if (isBug) throw new Error(`${code}: ${message}; ${fix}`);
  }
}

/** The result of `work`, unless it throws sound problems. */
export function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    refuseBugs(error.problems);
    return undefined;
  }
}

/** Loads a document and runs it for a short while. Throws on anything but a result or a diagnostic. */
export function outcomeOf(document) {
  const { model, problems } = inspectModel(JSON.stringify(document), { limits, libraries: [shuttle] });
  refuseBugs(problems);
  const experiment = model && unlessRefused(() => model.experiment());
  if (!experiment) return { status: "refused", problems };
  const run = new Run(experiment, { budgets });
  const report = run.advance(400) ?? run.stop();
  refuseBugs(report.diagnostics);
  return { status: report.status, problems, experiment, report };
}
