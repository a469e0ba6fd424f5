import { type Path, pointerOf } from "../document/problems.ts";
import { type RunEvent, TELEMETRY_TYPES } from "../kernel/events.ts";

/** `bits` tells 0 from -0, and `number` does not. */
export type FloatMode = "bits" | "number";

/** The first place where two JSON values differ, in words; undefined if they are the same. */
export function differenceOf(expected: unknown, actual: unknown, mode: FloatMode, path: Path = []): string | undefined {
  if (!isContainer(expected) || !isContainer(actual) || Array.isArray(expected) !== Array.isArray(actual)) {
    if (mode === "bits" ? Object.is(expected, actual) : expected === actual) return undefined;
    return `at ${pointerOf(path) || "the top"}: expected ${shown(expected)}, got ${shown(actual)}`;
  }
  const [wanted, got] = [new Map(Object.entries(expected)), new Map(Object.entries(actual))];
  for (const key of new Set([...wanted.keys(), ...got.keys()])) {
    const difference = differenceOf(wanted.get(key), got.get(key), mode, [...path, key]);
    if (difference) return difference;
  }
  return undefined;
}

export type PortableEvent = Omit<RunEvent, "seq">;

/** A trace without its telemetry, `seq` and `wallTime`. */
export function portableEventsOf(
  trace: readonly (PortableEvent & { seq?: number; wallTime?: number })[],
): PortableEvent[] {
  return trace.filter(({ type }) => !TELEMETRY_TYPES.has(type)).map(({ seq, wallTime, ...event }) => event);
}

/**
 * Puts portable events in an order that all equivalent streams share. Within one time, events with an identity may pass
 * those with another, and an event without one is passed by none.
 */
export function inCanonicalOrder(events: readonly PortableEvent[]): PortableEvent[] {
  let group = 0;
  const keyed = events.map((event, index) => {
    const previous = events[index - 1];
    const identity = identityOf(event);
    if (!identity || !previous || !identityOf(previous) || previous.time !== event.time) group++;
    return { event, group, identity };
  });
  keyed.sort((a, b) => a.group - b.group || Number(a.identity > b.identity) - Number(a.identity < b.identity));
  return keyed.map(({ event }) => event);
}

function identityOf({ payload = {} }: PortableEvent): string {
  const key = ["entityId", "agentId", "messageId"].find((name) => name in payload);
  return key ? `${key} ${payload[key]}` : "";
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function shown(value: unknown): string {
  return Object.is(value, -0) ? "-0" : (JSON.stringify(value) ?? "nothing");
}
