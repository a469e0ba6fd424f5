import { openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { defaultLimits, type Limits, raise } from "../document/limits.ts";
import { systemCause } from "../runner/node/system-error.ts";
import { UsageError } from "./exit.ts";
import { standardOutput } from "./output.ts";

/** The text of a file that the user named. `limits` are given by the commands that take `--limit`. */
export function readText(file: string, limits?: Partial<Limits>): string {
  const maxBytes = limits?.documentBytes ?? defaultLimits.documentBytes;
  const fix = limits ? raise("documentBytes") : "this command cannot raise it";
  try {
    const { size } = statSync(file);
    if (size > maxBytes) throw new Error(`it has ${size} bytes, and the limit documentBytes is ${maxBytes}; ${fix}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new UsageError(`cannot read ${file}: ${causeOf(error as NodeJS.ErrnoException)}`);
  }
}

/** Prints a command's one document, or writes it to `file`, which must not be one of the `sources` that it was made from. */
export async function writeOutput(text: string, file: string | undefined, ...sources: string[]): Promise<void> {
  if (file === undefined) await standardOutput().write(text);
  else writing(file, () => writeFileSync(unlessSource(file, sources), text));
}

/** As `writeOutput`, but it never replaces a file. */
export async function createOutput(text: string, file: string | undefined): Promise<void> {
  if (file === undefined) await standardOutput().write(text);
  else writing(file, () => writeFileSync(file, text, { flag: "wx" }));
}

/** Opens `file` afresh for writing, unless it is one of the `sources` of what will be written. */
export function openOutput(file: string, ...sources: string[]): number {
  return writing(file, () => openSync(unlessSource(file, sources), "w"));
}

function unlessSource(file: string, sources: readonly string[]): string {
  const [target, ...origins] = [file, ...sources].map((path) => statSync(path, { throwIfNoEntry: false }));
  if (target && origins.some((origin) => origin?.ino === target.ino && origin.dev === target.dev)) {
    throw new Error("it is the input");
  }
  return file;
}

function writing<Result>(file: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${systemCause(error)}`);
  }
}

function causeOf(error: NodeJS.ErrnoException): string {
  return error.code === "ERR_ENCODING_INVALID_ENCODED_DATA"
    ? "it is not UTF-8 text; save it as UTF-8"
    : systemCause(error);
}
