import type { RunEvent } from "../kernel/events.ts";
import type { EventPiece } from "./executor.ts";
import { JsonBytes } from "./json-bytes.ts";
import type { RunKey } from "./request.ts";

const encoder = new TextEncoder();
const OPENING = encoder.encode('{"v":"0.1","seq":');
const TIME = encoder.encode(',"time":');
const PAYLOAD = encoder.encode(',"payload":');

/** Turns the events of one run after another into NDJSON. */
export class EventLines {
  private readonly json = new JsonBytes();
  /** Where in the buffer each run's lines start. The last is the present run. */
  private starts: (RunKey & { readonly offset: number; readonly start: number })[] = [];
  /** The part of a line that is the same for a type and a source. */
  private readonly headings = new Map<string, Map<string, Uint8Array>>();
  private identity: Uint8Array | undefined = undefined;
  private time = Number.NaN;
  private timeText = "";

  begin({ scenario, replication }: RunKey): void {
    this.starts.push({ scenario, replication, offset: 0, start: this.json.length });
    this.identity = undefined;
  }

  add(event: RunEvent): void {
    const { json } = this;
    if (event.time !== this.time) {
      this.time = event.time;
      this.timeText = JSON.stringify(event.time);
    }
    this.identity ??= encoder.encode(JSON.stringify(event.run));
    json.raw(OPENING);
    json.count(event.seq);
    json.raw(TIME);
    json.ascii(this.timeText);
    json.raw(this.headings.get(event.type)?.get(event.source) ?? this.addHeading(event));
    json.raw(this.identity);
    if (event.payload) {
      json.raw(PAYLOAD);
      json.object(event.payload);
    }
    json.ascii("}\n");
  }

  /** The lines since the last call. */
  take(): EventPiece[] {
    const { starts } = this;
    const last = starts.at(-1);
    if (!last) return [];
    const bytes = this.json.take();
    this.starts = [{ ...last, offset: last.offset + bytes.length - last.start, start: 0 }];
    return starts
      .map(({ start, ...piece }, k) => ({ ...piece, lines: bytes.subarray(start, starts[k + 1]?.start) }))
      .filter(({ lines }) => lines.length > 0);
  }

  private addHeading({ type, source }: RunEvent): Uint8Array {
    const heading = encoder.encode(`,"type":${JSON.stringify(type)},"source":${JSON.stringify(source)},"run":`);
    this.headings.set(type, (this.headings.get(type) ?? new Map()).set(source, heading));
    return heading;
  }
}
