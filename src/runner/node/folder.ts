import { appendFileSync, closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ExperimentReport } from "../../analysis/report.ts";
import { scenarioCountOf } from "../../prepare/experiment.ts";
import type { ExperimentRequest, FinishedRun, RunStore } from "../request.ts";
import { checkOptions, Schedule } from "../schedule.ts";
import { inBlocks } from "../text.ts";
import { lockFolder } from "./folder-lock.ts";
import { changesBetween, type Manifest, type ManifestOptions, manifestOf, readManifest } from "./manifest.ts";
import { RunLog, readRunLog } from "./run-log.ts";
import { systemCause } from "./system-error.ts";

const MANIFEST = "experiment.json";
const RUNS = "runs.ndjson";
/** The files that are made from those two, and can be made again. */
const DERIVED = ["runs.csv", "summary.csv", "series.csv", "comparisons.csv", "report.html"] as const;

export interface FolderOptions extends ManifestOptions {
  /** Keeps the runs that the folder has, provided that they are of this same experiment. */
  readonly resume?: boolean;
}

/** A folder cannot be used as asked. Its results are as they were. */
export class FolderError extends Error {
  override readonly name = "FolderError";
}

/** An experiment's results on disk. One process at a time has it open. */
export class ResultFolder implements RunStore {
  private constructor(
    readonly path: string,
    readonly manifest: Manifest,
    /** Those that were there when it was opened. */
    readonly runs: readonly FinishedRun[],
    private readonly log: RunLog | undefined,
    private readonly unlock: () => void,
  ) {}

  /** Opens a folder as the `store` of a request, making it if need be. */
  static async open(path: string, request: ExperimentRequest, options: FolderOptions = {}): Promise<ResultFolder> {
    checkOptions(request.experiment.spec, request);
    if (request.only) throw new RangeError("one run alone is not stored");
    const text = `${JSON.stringify(await manifestOf(request, options), null, 2)}\n`;
    const manifest: Manifest = JSON.parse(text);
    return claim(path, { create: true }, async (unlock) => {
      const runs = await runsToKeep(path, manifest, options.resume ?? false);
      replaceFile(join(path, MANIFEST), [text]);
      return new ResultFolder(path, manifest, runs, await RunLog.openToAppend(join(path, RUNS)), unlock);
    });
  }

  /** Opens a folder for its report. It runs no code of the model's. */
  static read(path: string): Promise<ResultFolder> {
    return claim(path, { create: false }, async (unlock) => {
      if (!existsSync(join(path, MANIFEST)))
        throw new Error(`it has no ${MANIFEST}, as one made by osdl run --out has`);
      const manifest = readManifest(join(path, MANIFEST));
      return new ResultFolder(path, manifest, await storedRuns(path, manifest), undefined, unlock);
    });
  }

  /** Whether `file` is one of those that this folder writes. */
  owns(file: string): boolean {
    return [MANIFEST, RUNS, ...DERIVED].some((name) => resolve(this.path, name) === resolve(file));
  }

  append(runs: readonly FinishedRun[]): void {
    if (!this.log) throw new FolderError(`${this.path} was opened only for its report`);
    this.log.append(runs);
  }

  /** The report of `runs`. If the experiment wants more, its status is `cancelled`. */
  report(): ExperimentReport {
    const { document, experiment, runLimit, options } = this.manifest;
    const schedule = new Schedule(
      { spec: experiment, model: { document, limits: { runs: runLimit } } },
      options,
      this.runs,
    );
    return schedule.report({ cancelled: !schedule.isDone });
  }

  write(name: (typeof DERIVED)[number], pieces: Iterable<string>): void {
    replaceFile(join(this.path, name), pieces);
  }

  /** Waits until every run is on the disk. */
  async close(): Promise<void> {
    try {
      await this.log?.close();
    } finally {
      this.unlock();
    }
  }
}

async function claim(
  path: string,
  { create }: { create: boolean },
  open: (unlock: () => void) => Promise<ResultFolder>,
): Promise<ResultFolder> {
  let unlock: (() => void) | undefined;
  try {
    if (create && !existsSync(path)) mkdirSync(path, { recursive: true });
    unlock = lockFolder(path);
    return await open(unlock);
  } catch (cause) {
    unlock?.();
    throw new FolderError(`cannot use ${path}: ${systemCause(cause)}`, { cause });
  }
}

/** Throws unless the experiment can go into the folder without losing anything. */
async function runsToKeep(path: string, manifest: Manifest, resume: boolean): Promise<FinishedRun[]> {
  if (!existsSync(join(path, MANIFEST))) {
    const obstacle = [RUNS, ...DERIVED].find((name) => existsSync(join(path, name)));
    if (obstacle) throw new Error(`its ${obstacle} would be overwritten; choose another folder`);
    return [];
  }
  const stored = readManifest(join(path, MANIFEST));
  const runs = await storedRuns(path, stored);
  if (!resume) {
    if (runs.length > 0) throw new Error("it holds results already; add --resume to go on, or choose another folder");
    return [];
  }
  const changes = changesBetween(stored, manifest);
  if (changes.length > 0) {
    throw new Error(`its results cannot be resumed, as this has changed: ${changes.join("; ")}. Choose another folder`);
  }
  // A run that met a budget gets another chance, in case that has been raised.
  return runs.filter(({ run }) => run.status !== "aborted");
}

async function storedRuns(path: string, { experiment }: Manifest): Promise<FinishedRun[]> {
  return existsSync(join(path, RUNS)) ? readRunLog(join(path, RUNS), scenarioCountOf(experiment)) : [];
}

/** A kill or a full disk leaves the old file or the new, and never a part of one. */
function replaceFile(path: string, pieces: Iterable<string>): void {
  const draft = `${path}.partial`;
  try {
    const file = openSync(draft, "w");
    try {
      for (const block of inBlocks(pieces)) appendFileSync(file, block);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } catch (cause) {
    rmSync(draft, { force: true });
    throw new Error(`cannot write ${path}: ${systemCause(cause)}`, { cause });
  }
}
