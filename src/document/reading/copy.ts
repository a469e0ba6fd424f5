import type { Limits } from "../limits.ts";
import type { Problems } from "../problems.ts";
import { tooDeep } from "./diagnose.ts";
import { reportTooLarge } from "./parse.ts";

/** As a round trip through JSON text, except that what JSON would silently change is reported. */
export function copyAsJson(source: unknown, limits: Limits, problems: Problems): unknown {
  const path: (string | number)[] = [];
  let bytesLeft = limits.documentBytes;
  let isRefused = false;

  function copyPart(step: string | number, part: unknown): unknown {
    bytesLeft -= typeof step === "string" ? step.length + 4 : 1;
    path.push(step);
    const result = isRefused ? null : copy(part);
    path.pop();
    return result;
  }

  function copy(given: unknown): unknown {
    const toJSON = (given as { toJSON?: unknown } | undefined)?.toJSON;
    const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
    bytesLeft -= typeof value === "string" ? value.length + 2 : 1;
    if (bytesLeft < 0) {
      reportTooLarge(limits, problems);
      isRefused = true;
      return null;
    }
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      return value;
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind !== "Array" && kind !== "Object") {
      if (typeof value === "number")
        problems.error("non-finite-number", path, `${value} is not a number that JSON can hold`);
      else
        problems.error("not-json", path, `a value of type ${kind} cannot be part of a document`, "use plain JSON data");
      isRefused = path.length === 0;
      return null;
    }
    if (path.length >= limits.nesting) {
      const { code, message, fix } = tooDeep(limits);
      problems.error(code, [], `${message}, or contains itself`, fix);
      isRefused = true;
      return null;
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => copyPart(index, item));
    const members = Object.entries(value as object).filter(([, part]) => part !== undefined);
    return Object.fromEntries(members.map(([key, part]) => [key, copyPart(key, part)]));
  }

  const result = copy(source);
  return isRefused ? undefined : result;
}
