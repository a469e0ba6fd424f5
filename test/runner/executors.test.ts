import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inlineExecutor, loadModel, Run, runExperiment, serveRuns, workerExecutor } from "../../dist/index.js";
import { loadLibraries, Runner, threadExecutor } from "../../dist/node.js";
import {
  bank,
  clockLibrary,
  clockModel,
  endless,
  eventsOf,
  experimentOf,
  firstEvent,
  runsIn,
  saboteur,
  scratch,
} from "../support/experiments.ts";
import { testExecutor } from "./executor-suite.ts";

/** A stand-in for a Web Worker: the same messages, over a channel within this thread. */
function channelWorker(alter = (message) => message) {
  const { port1, port2 } = new MessageChannel();
  serveRuns(port2);
  return {
    postMessage: (message) => port1.postMessage(alter(message)),
    addEventListener: (type, listener) => port1.addEventListener(type, listener),
    terminate: () => setTimeout(() => port1.close(), 50),
  };
}

describe("inline", () => testExecutor(inlineExecutor));
describe("by default", () => testExecutor(threadExecutor));
describe("two threads", () => testExecutor(() => threadExecutor({ workers: 2 })));
describe("three workers of the host's own", () => testExecutor(() => workerExecutor(channelWorker, 3)));

const inThreads = (workers, request, libraries?) => new Runner(threadExecutor({ workers, libraries })).submit(request);

/** An event log that gathers its text, and the text that the runs give alone. */
function logOf(filter = { telemetry: false }) {
  const pieces = [];
  const expected = (experiment, report) =>
    report.scenarios
      .flatMap(({ index: scenario, runs }) =>
        runs.flatMap(({ replication }) => new Run(experiment, { scenario, replication, trace: filter }).run().trace),
      )
      .map((event) => `${JSON.stringify(event)}\n`)
      .join("");
  return { filter, write: (lines) => void pieces.push(lines), text: () => Buffer.concat(pieces).toString(), expected };
}

describe("threads", () => {
  test.each([1, 5])("%i of them give the inline results", async (workers) => {
    const experiment = experimentOf(bank({ replications: 200 }), { commonRandomNumbers: true });
    const { report } = await inThreads(workers, { experiment }).result;
    expect(report.scenarios).toEqual(runExperiment(experiment).scenarios);
  });

  test("one that is killed mid-run loses and repeats no result, and no event", async () => {
    const { path, module } = scratch();
    const experiment = experimentOf(bank({ duration: 8000, replications: 3, sweep: undefined }));
    const attachments = [{ module: module("saboteur.mjs", saboteur(path("tally"), 2)) }];
    // The saboteur's own subscription is counted in `seq`, so the log asks for those events as well.
    const eventLog = logOf({ types: ["sim.*", "entity.disposed"] });
    const events = await eventsOf(inThreads(1, { experiment, attachments, eventLog }));
    const { report } = events.at(-1);
    expect(events.filter(({ code }) => code === "worker.lost")).toHaveLength(2);
    expect(events.filter(({ type }) => type === "replicationEnded")).toHaveLength(3);
    expect(report.scenarios).toEqual(runExperiment(experiment).scenarios);
    expect(eventLog.text() === eventLog.expected(experiment, report)).toBe(true);
  });

  test("a run that kills every thread fails the experiment", async () => {
    const { path, module } = scratch();
    const attachments = [{ module: module("saboteur.mjs", saboteur(path("tally"), 99)) }];
    const { error } = await inThreads(1, { experiment: experimentOf(bank()), attachments }).result;
    expect(error.message).toMatch(/3 workers in turn were lost at scenario 0, replication 2.*exited with code 9/);
  });

  test("one that is stuck in a callback is cancelled all the same", async () => {
    const stuck = clockLibrary().replace("ticks.publish(count);", "while (count > 0);");
    const libraries = [scratch().write("stuck.mjs", stuck)];
    const experiment = loadModel(clockModel, { libraries: await loadLibraries(libraries) }).experiment();
    const signal = AbortSignal.timeout(700);
    expect((await inThreads(1, { experiment, signal }, libraries).result).type).toBe("cancelled");
  });

  test("load the libraries that are named, and say which one they lack", async () => {
    const libraries = [scratch().write("clock.mjs", clockLibrary())];
    const experiment = loadModel(clockModel, { libraries: await loadLibraries(libraries) }).experiment();
    const { report } = await inThreads(2, { experiment }, libraries).result;
    expect(report.scenarios[0].summary).toMatchObject([{ n: 3, mean: 7 }]);
    expect((await inThreads(1, { experiment }).result).error.message).toContain("has not loaded the library `extra`");
  });

  test("each loads an attachment's module, and detaches it on cancellation", async () => {
    const { path, module } = scratch();
    const source = `
      import { appendFileSync } from "node:fs";
      import { isMainThread } from "node:worker_threads";
      export default ({ file }) => Object.fromEntries(["attach", "beforeReplication", "afterReplication", "detach"]
        .map((moment) => [moment, () => appendFileSync(file, moment + " " + isMainThread + ",")]));`;
    const attachments = [{ module: module("diary.mjs", source), options: { file: path("diary") } }];
    const handle = inThreads(1, { experiment: experimentOf(endless()), attachments });
    await firstEvent(handle, "replicationStarted");
    handle.cancel();
    await handle.result;
    expect(readFileSync(path("diary"), "utf8")).toBe(
      "attach false,beforeReplication false,afterReplication false,detach false,",
    );
  });

  test("cannot be given an attachment's code, so by default it keeps the runs on this thread", async () => {
    let count = 0;
    const request = { experiment: experimentOf(bank()), attachments: [{ afterReplication: () => count++ }] };
    expect((await inThreads(1, request).result).error.message).toContain("name its module");
    await new Runner().submit(request).result;
    expect(count).toBe(18);
  });

  test("by default share a long experiment, if there is another core, and are spared a short one", async () => {
    const { path, module } = scratch();
    const source = `
      import { appendFileSync } from "node:fs";
      export default (file) => ({ attach: () => appendFileSync(file, "x") });`;
    const counter = module("counter.mjs", source);
    const submit = (document, name) =>
      new Runner().submit({
        experiment: experimentOf(document),
        attachments: [{ module: counter, options: path(name) }],
      });
    await submit(bank({ replications: 1 }), "short").result;
    expect(readFileSync(path("short"), "utf8")).toBe("x");

    const handle = submit(endless({ replications: 2, sweep: undefined }), "long");
    const threads = Math.min(process.getBuiltinModule("node:os").availableParallelism(), 2);
    await firstEvent(handle, "replicationStarted");
    await expect.poll(() => readFileSync(path("long")).length, { timeout: 20_000 }).toBe(threads);
    handle.cancel();
    await handle.result;
  });
});

test("a worker of another version of the engine is refused", async () => {
  const fromAnother = (message) => (message.job ? { ...message, job: { ...message.job, engine: "0.0.1" } } : message);
  const runner = new Runner(workerExecutor(() => channelWorker(fromAnother), 1));
  const { error, report } = await runner.submit({ experiment: experimentOf(bank()) }).result;
  expect(error.message).toMatch(/refused: it runs osdl .*, and the experiment needs 0\.0\.1/);
  expect(runsIn(report)).toEqual([]);
});

describe.each([
  ["inline", inlineExecutor],
  ["from workers", () => workerExecutor(channelWorker, 3)],
])("the event log, %s,", (_, executor) => {
  test("has every run's events in order, the replications added for precision included", async () => {
    const experiment = experimentOf(bank());
    const eventLog = logOf();
    const precision = [{ output: "line.waitTime", statistic: "mean", relative: 0.3 }];
    const { report } = await new Runner(executor()).submit({ experiment, eventLog, precision, maxReplications: 20 })
      .result;
    expect(runsIn(report).length).toBeGreaterThan(18);
    expect(eventLog.text() === eventLog.expected(experiment, report)).toBe(true);
  });

  test("fails the experiment when it cannot be written", async () => {
    const eventLog = { write: () => Promise.reject(new Error("the disk is full")) };
    const { error } = await new Runner(executor()).submit({ experiment: experimentOf(endless()), eventLog }).result;
    expect(error.message).toBe("the disk is full");
  });
});
