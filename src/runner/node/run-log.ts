import { appendFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { isObject } from "../../document/json.ts";
import type { FinishedRun } from "../request.ts";
import { systemCause } from "./system-error.ts";

const BLOCK = 1 << 16;
const NEWLINE = 10;

/** A file with a line for each finished run. A last line without its line end was torn by a kill, and does not count. */
export class RunLog {
  private syncing: Promise<void> | undefined = undefined;
  private isDirty = false;
  private failure: Error | undefined = undefined;

  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
  ) {}

  static async openToAppend(path: string): Promise<RunLog> {
    const file = await open(path, "a+");
    const { size } = await file.stat();
    const whole = await lengthOfWholeLines(file);
    if (whole < size) await file.truncate(whole);
    return new RunLog(path, file);
  }

  /** On return the runs would survive a kill. They are on the disk itself a moment later. */
  append(runs: readonly FinishedRun[]): void {
    try {
      if (!this.failure) appendFileSync(this.file.fd, runs.map((run) => `${JSON.stringify(run)}\n`).join(""));
    } catch (error) {
      this.fail(error);
    }
    // Nothing may follow a line that was written in part.
    if (this.failure) throw this.failure;
    this.isDirty = true;
    this.syncing ??= this.sync();
  }

  /** Throws if runs that were appended without complaint have not reached the disk. */
  async close(): Promise<void> {
    const reported = this.failure;
    await this.syncing;
    await this.file.close();
    if (this.failure !== reported) throw this.failure;
  }

  private async sync(): Promise<void> {
    while (this.isDirty) {
      this.isDirty = false;
      await this.file.datasync().catch((error) => this.fail(error));
    }
    this.syncing = undefined;
  }

  private fail(cause: unknown): void {
    this.failure ??= new Error(`cannot write ${this.path}: ${systemCause(cause)}`, { cause });
  }
}

/** The runs of a log. Of two lines for one run, the later counts. */
export async function readRunLog(path: string, scenarioCount: number): Promise<FinishedRun[]> {
  const runs = new Map<number, FinishedRun>();
  const file = await open(path, "r");
  try {
    const length = await lengthOfWholeLines(file);
    let number = 0;
    for await (const line of length > 0 ? file.readLines({ start: 0, end: length - 1, autoClose: false }) : []) {
      number++;
      if (line === "") continue;
      const entry = parse(line);
      if (!entry || entry.scenario >= scenarioCount) {
        throw new Error(`line ${number} of ${path} is damaged; delete that line, and resume to make its run again`);
      }
      runs.set(entry.run.replication * scenarioCount + entry.scenario, entry);
    }
  } finally {
    await file.close();
  }
  return [...runs.values()];
}

function parse(line: string): FinishedRun | undefined {
  try {
    const entry = JSON.parse(line);
    const { replication, status, results, tallies, diagnostics } = entry.run;
    const isNamed = [entry.scenario, replication - 1].every((index) => Number.isInteger(index) && index >= 0);
    const isWhole = isObject(results) === (status === "completed") && isObject(tallies) && Array.isArray(diagnostics);
    return isNamed && isWhole ? entry : undefined;
  } catch {
    return undefined;
  }
}

async function lengthOfWholeLines(file: FileHandle): Promise<number> {
  const block = Buffer.alloc(BLOCK);
  for (let end = (await file.stat()).size; end > 0; end -= BLOCK) {
    const start = Math.max(end - BLOCK, 0);
    const { bytesRead } = await file.read(block, 0, end - start, start);
    const last = block.subarray(0, bytesRead).lastIndexOf(NEWLINE);
    if (last >= 0) return start + last + 1;
  }
  return 0;
}
