import type { EventText } from "./executor.ts";
import type { EventLog, RunKey } from "./request.ts";
import type { Schedule } from "./schedule.ts";

/** How much text may wait for earlier runs before its makers are held back. */
const MOST_WAITING = 1 << 25;

/** Writes the events of runs in the order of the report, whatever order they come in, and each line once. */
export class EventOrder {
  /** The run whose lines are being written, and the length of those that have been. */
  private head: RunKey | undefined;
  private written = 0;
  private readonly waiting = new Map<string, EventText[]>();
  private waitingLength = 0;
  private writing: Promise<void> = Promise.resolve();
  private held: (() => void)[] = [];

  constructor(
    private readonly log: EventLog,
    private readonly schedule: Schedule,
    private readonly fail: (error: unknown) => void,
  ) {
    this.head = schedule.first;
  }

  /** Call once the runs that finished with these pieces are recorded. Resolves when their maker may go on. */
  async add(pieces: readonly EventText[]): Promise<void> {
    for (const piece of pieces) {
      const ofRun = this.waiting.get(idOf(piece)) ?? [];
      this.waiting.set(idOf(piece), ofRun);
      ofRun.push(piece);
      this.waitingLength += piece.text.length;
    }
    const earlierWrites = this.writing;
    this.drain();
    const last = pieces.at(-1);
    while (last && this.waitingLength > MOST_WAITING && this.waiting.has(idOf(last))) {
      await new Promise<void>((resolve) => this.held.push(resolve));
    }
    await earlierWrites;
  }

  /** Writes nothing more, and lets go of those who wait for their turn. */
  close(): void {
    this.head = undefined;
    this.drain();
  }

  get flushed(): Promise<void> {
    return this.writing;
  }

  private drain(): void {
    const texts: string[] = [];
    while (this.head) {
      for (const { offset, text } of this.waiting.get(idOf(this.head)) ?? []) {
        this.waitingLength -= text.length;
        // A run whose worker died is made again from its start, and repeats its lines exactly.
        if (offset + text.length <= this.written) continue;
        texts.push(text.slice(this.written - offset));
        this.written = offset + text.length;
      }
      this.waiting.delete(idOf(this.head));
      if (!this.schedule.reportOf(this.head)) break;
      this.head = this.schedule.successor(this.head);
      this.written = 0;
    }
    if (!this.head) this.waiting.clear();
    if (texts.length > 0) this.writing = this.writing.then(() => this.write(texts)).catch(this.fail);
    for (const release of this.held.splice(0)) release();
  }

  private async write(texts: readonly string[]): Promise<void> {
    for (const text of texts) await this.log.write(text);
  }
}

function idOf({ scenario, replication }: RunKey): string {
  return `${scenario}:${replication}`;
}
