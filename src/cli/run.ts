import { createWriteStream } from "node:fs";
import type { Objective } from "../analysis/compare.ts";
import type { ExperimentReport } from "../analysis/report.ts";
import { formatProblem } from "../document/problems.ts";
import { loadModel } from "../libraries/load.ts";
import { loadLibraries } from "../libraries/modules.ts";
import { printable } from "../render/terminal.ts";
import { shellCommand } from "../render/words.ts";
import type { Executor } from "../runner/executor.ts";
import { type Outcome, RunsFailed } from "../runner/handle.ts";
import { threadExecutor } from "../runner/node/threads.ts";
import type { EventLog, ExperimentRequest } from "../runner/request.ts";
import { Runner } from "../runner/runner.ts";
import { asUsage, EXIT, onInterrupt } from "./exit.ts";
import { openOutput, readText } from "./files.ts";
import { Output, standardOutput } from "./output.ts";
import { printReport } from "./print-report.ts";
import { showProgress } from "./progress.ts";
import type { RunOptions } from "./run-options.ts";
import {
  checkCombination,
  eventFilterOf,
  experimentFlags,
  modelFlags,
  objectiveOf,
  precisionFlags,
  requestOf,
} from "./run-request.ts";

const STATUS = { completed: EXIT.done, failed: EXIT.failed, cancelled: EXIT.cancelled };

export async function run(file: string, options: RunOptions): Promise<void> {
  checkCombination(options);
  const { library: modules = [], limit: limits, out, resume } = options;
  const libraries = await loadLibraries(modules);
  const model = loadModel(readText(file, limits?.documentBytes), { file, libraries, limits });
  const request = requestOf(model, options);
  const objective = objectiveOf(request.experiment.spec, options);
  const filter = eventFilterOf(model, options);
  const runner = new Runner(await executorOf(options));
  for (const warning of model.warningsFor(request.experiment)) console.error(formatProblem(warning));

  const stored = out === undefined ? undefined : await import("./report.ts");
  const flags = [...precisionFlags(options), ...modelFlags(options)];
  const store = await stored?.openFolder(out as string, request, { resume, libraries: modules, objective, flags });
  try {
    if (store?.runs.length) console.error(`Resuming: ${out} has ${store.runs.length} of the runs.`);
    const eventLog = options.events === undefined ? undefined : { filter, ...eventWriter(options.events, file) };
    const outcome = await follow(runner, { ...request, store, eventLog });
    process.exitCode = STATUS[outcome.type];
    const hasBrokenDown = outcome.type === "failed" && !(outcome.error instanceof RunsFailed);
    if (hasBrokenDown) console.error(`osdl: ${outcome.error.message.split("\n").map(printable).join("\n")}`);
    // An experiment that broke down has not failed in its runs, and its files must not pass for the whole of it.
    const report: ExperimentReport = hasBrokenDown ? { ...outcome.report, status: "cancelled" } : outcome.report;
    try {
      if (!hasBrokenDown || options.json) await print(outcome.report, objective, file, options);
    } finally {
      if (store && outcome.summary.finished > 0) await stored?.writeFiles(store, report, model.libraries);
    }
    if (store && report.status === "cancelled") console.error("To go on, give the same command with --resume.");
  } finally {
    await store?.close();
  }
}

async function executorOf({ redis, workers, library }: RunOptions): Promise<Executor> {
  if (redis === undefined) return threadExecutor({ workers, libraries: library });
  const { redisExecutor } = await import("../runner/node/redis/executor.ts");
  return asUsage(() => redisExecutor(redis));
}

function eventWriter(path: string, source: string): EventLog {
  const output =
    path === "-" ? standardOutput() : new Output(createWriteStream(path, { fd: openOutput(path, source) }), path);
  return { write: (lines) => output.write(lines) };
}

async function follow(runner: Runner, request: ExperimentRequest): Promise<Outcome> {
  const handle = runner.submit(request);
  const stopListening = onInterrupt(() => handle.cancel("interrupted"));
  await showProgress(handle.events);
  stopListening();
  return handle.result;
}

async function print(
  report: ExperimentReport,
  objective: Objective | undefined,
  file: string,
  options: RunOptions,
): Promise<void> {
  await printReport(report, { objective, json: options.json, toStandardError: options.events === "-" });
  if (options.replay || report.status === "completed") return;
  for (const { index, runs } of report.scenarios) {
    const failed = runs.find(({ status }) => status !== "completed");
    if (!failed) continue;
    const flags = [...experimentFlags(options), ...modelFlags(options), "--replay", `${index}:${failed.replication}`];
    console.error(`To replay the first of them alone: ${printable(shellCommand(["osdl", "run", file, ...flags]))}`);
    return;
  }
}
