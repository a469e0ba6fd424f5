import { closeSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { defaultLimits } from "../document/limits.ts";
import { systemCause } from "../runner/node/system-error.ts";
import { UsageError } from "./exit.ts";

/** The text of a file that the user named. */
export function readText(file: string, maxBytes = defaultLimits.documentBytes): string {
  try {
    const { size } = statSync(file);
    if (size > maxBytes) throw new Error(`it has ${size} bytes, and the limit documentBytes is ${maxBytes}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new UsageError(`cannot read ${file}: ${causeOf(error as NodeJS.ErrnoException)}`);
  }
}

/** Prints a command's one document, or writes it to `file`, which must not be the `source` that it was made from. */
export function writeOutput(text: string, file: string | undefined, source?: string): void {
  if (file === undefined) {
    process.stdout.write(text);
    return;
  }
  const descriptor = openOutput(file, source);
  try {
    writeFileSync(descriptor, text);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${systemCause(error)}`);
  } finally {
    closeSync(descriptor);
  }
}

/** Opens `file` afresh for writing, unless it is the `source` of what will be written. */
export function openOutput(file: string, source?: string): number {
  try {
    const [target, origin] = [file, source].map((path) => path && statSync(path, { throwIfNoEntry: false }));
    if (target && origin && target.ino === origin.ino && target.dev === origin.dev) throw new Error("it is the input");
    return openSync(file, "w");
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${systemCause(error)}`);
  }
}

function causeOf(error: NodeJS.ErrnoException): string {
  return error.code === "ERR_ENCODING_INVALID_ENCODED_DATA"
    ? "it is not UTF-8 text; save it as UTF-8"
    : systemCause(error);
}
