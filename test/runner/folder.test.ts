import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { runExperiment } from "../../dist/index.js";
import { FolderError, ResultFolder, Runner } from "../../dist/node.js";
import { RunLog } from "../../src/runner/node/run-log.ts";
import { bank, experimentOf, scratch } from "../support/experiments.ts";

async function runInto(path, request, options?) {
  const store = await ResultFolder.open(path, request, options);
  const outcome = await new Runner().submit({ ...request, store }).result;
  await store.close();
  return outcome;
}

async function reportIn(path) {
  const folder = await ResultFolder.read(path);
  await folder.close();
  return folder.report();
}

const linesOf = (file) => readFileSync(file, "utf8").split("\n").slice(0, -1);
const precision = [{ output: "exit.count", statistic: "final", relative: 0.03 }];

test("wherever a kill cuts the log, resuming makes exactly the missing runs", async () => {
  const { folder, path, write } = scratch();
  const request = { experiment: experimentOf(bank()), precision };
  const { report } = await runInto(folder, request);
  const whole = readFileSync(path("runs.ndjson"), "utf8");
  const lines = linesOf(path("runs.ndjson")).sort();
  for (const length of [0, 9, whole.indexOf("\n") + 1, whole.length >> 1, whole.length - 1]) {
    write("runs.ndjson", whole.slice(0, length));
    expect((await reportIn(folder)).status).toBe("cancelled");
    expect((await runInto(folder, request, { resume: true })).report).toEqual(report);
    expect(linesOf(path("runs.ndjson")).sort()).toEqual(lines);
  }
  expect(await reportIn(folder)).toEqual(report);
});

test("resuming may add replications, and tries again the runs that met a budget", async () => {
  const { folder } = scratch();
  await runInto(folder, { experiment: experimentOf(bank()), budgets: { steps: 800 }, keepGoing: true });
  expect((await reportIn(folder)).status).toBe("failed");
  const experiment = experimentOf(bank(), { replications: 9 });
  await runInto(folder, { experiment }, { resume: true });
  expect(await reportIn(folder)).toEqual(runExperiment(experiment));
});

test("resuming refuses whatever would change the results, and leaves them alone", async () => {
  const { folder, path } = scratch();
  await runInto(folder, { experiment: experimentOf(bank()), precision });
  const contents = () => ["experiment.json", "runs.ndjson"].map((name) => readFileSync(path(name), "utf8"));
  const before = contents();
  const slower = bank();
  slower.model.components[2].params.serviceTime.rate = 0.9;
  const resume = (experiment, rest = { precision }) =>
    ResultFolder.open(folder, { experiment, ...rest }, { resume: true });
  await expect(resume(experimentOf(slower))).rejects.toThrow(/changed: the model\./);
  await expect(resume(experimentOf(bank(), { seed: 6, duration: 50 }))).rejects.toThrow(
    /the duration, which was \d+; the seed, which was \d+\./,
  );
  await expect(resume(experimentOf(bank(), { parameters: { rate: 1 } }))).rejects.toThrow(
    /the parameter `rate`, which was not set/,
  );
  await expect(resume(experimentOf(bank(), { commonRandomNumbers: true }))).rejects.toThrow(/common random/);
  await expect(resume(experimentOf(bank(), { replications: 5 }))).rejects.toThrow(/may only grow/);
  await expect(resume(experimentOf(bank()), {})).rejects.toThrow(/may only tighten/);
  await expect(ResultFolder.open(folder, { experiment: experimentOf(bank()) })).rejects.toThrow(
    /holds results already/,
  );
  expect(contents()).toEqual(before);
  await (await resume(experimentOf({ ...bank(), metadata: { note: "new" } }))).close();
});

test.each(["report.html", "runs.csv", "experiment.json"])("somebody else's %s is not overwritten", async (name) => {
  const { folder, write } = scratch();
  const file = write(name, "{}");
  await expect(ResultFolder.open(folder, { experiment: experimentOf(bank()) }, { resume: true })).rejects.toThrow(
    FolderError,
  );
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([[name, "node_modules"].sort(), "{}"]);
});

test("a damaged line and a later version of the format are named", async () => {
  const { folder, path, write } = scratch();
  await runInto(folder, { experiment: experimentOf(bank()) });
  appendFileSync(path("runs.ndjson"), '{"scenario":0,"run":{}}\n');
  await expect(reportIn(folder)).rejects.toThrow(/line 19 of .*runs.ndjson is damaged/);
  write("experiment.json", { format: "osdl-results", version: 2 });
  await expect(reportIn(folder)).rejects.toThrow(/version 2 of the format, and this osdl reads version 1/);
});

test("a folder is open to one user at a time", async () => {
  const { folder, write } = scratch();
  const open = () => ResultFolder.open(folder, { experiment: experimentOf(bank()) });
  const first = await open();
  await expect(open()).rejects.toThrow(/using it already/);
  await first.close();
  write("lock.1.elsewhere", "");
  await expect(open()).rejects.toThrow(/process 1 on elsewhere is using it; if that has ended, delete/);
});

test.runIf(existsSync("/dev/full"))("a full disk is said in plain words, and spoils no file", async () => {
  const { folder, path } = scratch();
  symlinkSync("/dev/full", path("runs.ndjson"));
  const log = await RunLog.openToAppend(path("runs.ndjson"));
  expect(() => log.append([{ scenario: 0, run: {} }])).toThrow(/cannot write .*runs.ndjson: no space left on device/);
  await log.close();

  const store = await ResultFolder.open(path("out"), { experiment: experimentOf(bank()) });
  store.write("runs.csv", ["old"]);
  symlinkSync("/dev/full", path("out", "runs.csv.partial"));
  expect(() => store.write("runs.csv", ["new"])).toThrow(/cannot write .*runs.csv: no space left on device/);
  await store.close();
  expect(readFileSync(`${folder}/out/runs.csv`, "utf8")).toBe("old");
});
