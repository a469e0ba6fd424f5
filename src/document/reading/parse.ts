import { type Limits, raise } from "../limits.ts";
import type { Problems } from "../problems.ts";
import { counted } from "../wording.ts";
import { diagnose } from "./diagnose.ts";

const [quote, backslash, colon, openList, closeList, openObject, closeObject] = [...'"\\:[]{}'].map((character) =>
  character.charCodeAt(0),
);

/** Clean text costs one `JSON.parse` and two quick passes; only text with a fault goes through the slower parser. */
export function parseText(text: string, limits: Limits, problems: Problems): unknown {
  if (isTooLong(text, limits.documentBytes)) {
    reportTooLarge(limits, problems);
    return undefined;
  }
  const { members, depth } = survey(text);
  const value = depth > limits.nesting ? undefined : parseOrUndefined(text);
  // JSON.parse says nothing when it drops a repeated key or turns 1e999 into Infinity.
  if (value !== undefined && soundMembers(value) === members) return value;
  const repaired = diagnose(text, limits, problems);
  return repaired === undefined ? undefined : JSON.parse(repaired);
}

export function reportTooLarge({ documentBytes }: Limits, problems: Problems): void {
  const message = `the document is larger than the limit of ${counted(documentBytes)} bytes`;
  problems.error("limit-exceeded", [], message, raise("documentBytes"));
}

function isTooLong(text: string, bytes: number): boolean {
  // A unit of a string takes from one to three bytes.
  return text.length > bytes || (text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes);
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** How many properties the text has, and how deeply it nests. */
function survey(text: string): { members: number; depth: number } {
  let members = 0;
  let level = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      for (at++; at < text.length && text.charCodeAt(at) !== quote; at++) if (text.charCodeAt(at) === backslash) at++;
    } else if (code === colon) members++;
    else if (code === openList || code === openObject) depth = Math.max(depth, ++level);
    else if (code === closeList || code === closeObject) level--;
  }
  return { members, depth };
}

/** How many properties the value has at every depth, or NaN if it holds a number that is not finite. */
function soundMembers(root: unknown): number {
  let members = 0;
  const pending: object[] = [[root]];
  for (let container = pending.pop(); container; container = pending.pop()) {
    const parts: unknown[] = Array.isArray(container) ? container : Object.values(container);
    if (parts !== container) members += parts.length;
    for (const part of parts) {
      if (typeof part === "object" && part !== null) pending.push(part);
      else if (typeof part === "number" && !Number.isFinite(part)) return Number.NaN;
    }
  }
  return members;
}
