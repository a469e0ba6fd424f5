import type { JsonObject } from "../json.ts";
import type { Limits } from "../limits.ts";
import type { Path, Problems } from "../problems.ts";
import {
  MOST_PROPERTIES,
  mayBeTooLong,
  mostContainers,
  tooDeep,
  tooLarge,
  tooLong,
  tooManyContainers,
  tooWide,
} from "./size.ts";
import { type Fault, report } from "./syntax.ts";

/** Thrown to end the copy, once the reason has been reported. */
const refused = Symbol("refused");

/** As a round trip through JSON text, except that what JSON would silently change is reported. */
export function copyAsJson(source: unknown, limits: Limits, problems: Problems): unknown {
  const path: (string | number)[] = [];
  let bytesLeft = limits.documentBytes;
  let containersLeft = mostContainers(limits);

  function refuse(fault: Fault, at: Path = []): never {
    report(fault, at, problems);
    throw refused;
  }

  function spend(bytes: number): void {
    bytesLeft -= bytes;
    if (bytesLeft < 0) refuse(tooLarge(limits));
  }

  function copyPart(step: string | number, part: unknown): unknown {
    path.push(step);
    const result = copy(part);
    path.pop();
    return result;
  }

  function copy(given: unknown): unknown {
    const toJSON = (given as { toJSON?: unknown } | undefined)?.toJSON;
    const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
    spend(typeof value === "string" ? value.length + 2 : 1);
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      return value;
    const tag = Object.prototype.toString.call(value);
    if (tag !== "[object Array]" && tag !== "[object Object]") return reject(value, tag.slice("[object ".length, -1));
    if (path.length >= limits.nesting) {
      const fault = tooDeep(limits);
      refuse({ ...fault, message: `${fault.message}, or contains itself` });
    }
    if (--containersLeft < 0) refuse(tooManyContainers(limits));
    return Array.isArray(value) ? copyList(value) : copyObject(value as JsonObject);
  }

  function reject(value: unknown, kind: string): null {
    if (typeof value === "number")
      problems.error("non-finite-number", path, `${value} is not a number that JSON can hold`);
    else
      problems.error("not-json", path, `a value of type ${kind} cannot be part of a document`, "use plain JSON data");
    if (path.length === 0) throw refused;
    return null;
  }

  function copyList(list: unknown[]): unknown[] {
    const fault = mayBeTooLong(path.length, list.length, limits) && tooLong(path, list.length, limits);
    if (fault) refuse(fault, path);
    spend(list.length);
    const items: unknown[] = [];
    for (let index = 0; index < list.length; index++) items.push(copyPart(index, list[index]));
    return items;
  }

  function copyObject(object: JsonObject): JsonObject {
    const keys = Object.keys(object);
    if (keys.length > MOST_PROPERTIES) refuse(tooWide);
    let members: JsonObject = {};
    for (const key of keys) {
      const part = object[key];
      if (part === undefined) continue;
      spend(key.length + 4);
      // Assigning to this key would set the prototype.
      if (key === "__proto__") members = { ...members, [key]: copyPart(key, part) };
      else members[key] = copyPart(key, part);
    }
    return members;
  }

  try {
    return copy(source);
  } catch (cause) {
    if (cause === refused) return undefined;
    throw cause;
  }
}
