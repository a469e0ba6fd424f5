import type { Writable } from "node:stream";
import type { TerminalOptions } from "../render/terminal.ts";
import { systemCause } from "../runner/node/system-error.ts";
import { inBlocks } from "../runner/text.ts";

/** A stream whose writer waits for its reader, and hears of a closed pipe or a full disk in plain words. */
export class Output {
  constructor(
    private readonly stream: Writable,
    private readonly name: string,
  ) {
    // Each failure also reaches the write that met it.
    stream.on("error", () => undefined);
  }

  write(text: string | Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
      this.stream.write(text, (error) => {
        if (error) reject(new Error(`cannot write ${this.name}: ${systemCause(this.stream.errored ?? error)}`));
        else resolve();
      });
    });
  }

  async writeAll(pieces: Iterable<string>): Promise<void> {
    for (const block of inBlocks(pieces)) await this.write(block);
  }
}

export function standardOutput(): Output {
  return new Output(process.stdout, "to standard output");
}

export function terminalOf(stream: NodeJS.WriteStream): TerminalOptions {
  return stream.isTTY ? { width: stream.columns || undefined, color: stream.hasColors() } : {};
}
