import type { RunEvent } from "../kernel/events.ts";
import type { EventText } from "./executor.ts";
import type { RunKey } from "./request.ts";

/** Text is cut at about this length, so that no burst of events can reach the limit on a string. */
const PIECE_LENGTH = 1 << 16;

/** Turns the events of one run after another into NDJSON, as `JSON.stringify` would but in half the time. */
export class EventLines {
  private pieces: EventText[] = [];
  private key: RunKey = { scenario: 0, replication: 0 };
  private text = "";
  private offset = 0;
  private identity = "";
  private time = Number.NaN;
  private timeText = "";
  private readonly quoted = new Map<string, string>();

  begin(key: RunKey): void {
    this.cut();
    this.key = key;
    this.offset = 0;
    this.identity = "";
  }

  add({ seq, time, type, source, run, payload }: RunEvent): void {
    if (time !== this.time) {
      this.time = time;
      this.timeText = `,"time":${time},"type":`;
    }
    this.identity ||= `,"run":${JSON.stringify(run)}`;
    const ending = payload ? `,"payload":${JSON.stringify(payload)}}\n` : "}\n";
    this.text += `{"v":"0.1","seq":${seq}${this.timeText}${this.quote(type)},"source":${this.quote(source)}${this.identity}${ending}`;
    if (this.text.length >= PIECE_LENGTH) this.cut();
  }

  /** The lines since the last call. */
  take(): EventText[] {
    this.cut();
    return this.pieces.splice(0);
  }

  private cut(): void {
    const { key, offset, text } = this;
    if (text === "") return;
    this.pieces.push({ scenario: key.scenario, replication: key.replication, offset, text });
    this.offset += text.length;
    this.text = "";
  }

  private quote(name: string): string {
    let quoted = this.quoted.get(name);
    if (quoted === undefined) {
      quoted = JSON.stringify(name);
      this.quoted.set(name, quoted);
    }
    return quoted;
  }
}
