/** The keywords that judge a value by itself. Each makes a test, which passes values of a type that it is not about. */
import { has, isObject } from "../json.ts";

type Test = (value: unknown) => boolean;

const types: Record<string, Test> = {
  null: (value) => value === null,
  boolean: (value) => typeof value === "boolean",
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === "string",
  array: Array.isArray,
  object: isObject,
};

export function hasType(value: unknown, type: string): boolean {
  return types[type](value);
}

/** Text that is the same for equal JSON values. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

function among(options: unknown[]): Test {
  const structured = options.filter((option) => typeof option === "object").map(canonical);
  return (value) =>
    typeof value === "object"
      ? structured.length > 0 && structured.includes(canonical(value))
      : options.includes(value);
}

function bound(holds: (value: number, limit: number) => boolean): (limit: number) => Test {
  return (limit) => (value) => typeof value !== "number" || holds(value, limit);
}

/** Text of millions of characters can overflow the matcher's stack. It is refused like any other mismatch. */
function matches(pattern: RegExp, text: string): boolean {
  try {
    return pattern.test(text);
  } catch {
    return false;
  }
}

export const assertions: Record<string, (argument: never) => Test> = {
  type: (type: string | string[]) =>
    typeof type === "string" ? types[type] : (value) => type.some((one) => hasType(value, one)),
  const: (only: unknown) => among([only]),
  enum: among,
  minimum: bound((value, limit) => value >= limit),
  maximum: bound((value, limit) => value <= limit),
  exclusiveMinimum: bound((value, limit) => value > limit),
  exclusiveMaximum: bound((value, limit) => value < limit),
  // Fifteen digits, so that 0.3 is a multiple of 0.1 as it is in decimal.
  multipleOf: bound(
    (value, step) => (Number.isInteger(step) ? value % step : +(value / step).toPrecision(15) % 1) === 0,
  ),
  // Lengths are in code points, each of which takes one or two of a string's units.
  minLength: (least: number) => (value) =>
    typeof value !== "string" || value.length >= 2 * least || [...value].length >= least,
  maxLength: (most: number) => (value) =>
    typeof value !== "string" || value.length <= most || [...value].length <= most,
  pattern: (source: string) => {
    const pattern = new RegExp(source, "u");
    return (value) => typeof value !== "string" || matches(pattern, value);
  },
  minItems: (least: number) => (value) => !Array.isArray(value) || value.length >= least,
  maxItems: (most: number) => (value) => !Array.isArray(value) || value.length <= most,
  uniqueItems: (unique: boolean) => (value) =>
    !unique || !Array.isArray(value) || new Set(value.map(canonical)).size === value.length,
  minProperties: (least: number) => (value) => !isObject(value) || Object.keys(value).length >= least,
  maxProperties: (most: number) => (value) => !isObject(value) || Object.keys(value).length <= most,
  required: (keys: string[]) => (value) => !isObject(value) || keys.every((key) => has(value, key)),
};
