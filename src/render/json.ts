import stringify from "json-stringify-pretty-compact";

/** JSON for people to read and edit: whatever fits on a line stays on one. */
export function jsonText(value: unknown): string {
  return `${stringify(value, { maxLength: 120 })}\n`;
}
