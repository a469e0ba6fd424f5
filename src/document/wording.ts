/** Phrases that messages share. A document's own text is cut short, since it can be of any length. */
import { isObject } from "./json.ts";

function cut(text: string): string {
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

export function quoted(name: string): string {
  return `\`${cut(name)}\``;
}

export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(cut(value));
  if (Array.isArray(value)) return "a list";
  return isObject(value) ? "an object" : String(value);
}

export function listed<Item>(
  items: readonly Item[],
  conjunction: "and" | "or",
  show: (item: Item) => string = String,
): string {
  const words = items.length > 20 ? [...items.slice(0, 16).map(show), `${items.length - 16} more`] : items.map(show);
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

export function counted(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

const typeNouns: Record<string, string> = {
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  string: "text",
  array: "a list",
  object: "an object",
};

export function typeNoun(type: string): string {
  return typeNouns[type] ?? type;
}

/** The fix for `"3"` where 3 is wanted, or for 3 where `"3"` is. */
export function quotingFix(value: unknown, accepts: (value: unknown) => boolean): string | undefined {
  if (typeof value === "number" || typeof value === "boolean") {
    return accepts(String(value)) ? `put it in quotes: "${value}"` : undefined;
  }
  if (typeof value !== "string" || value.trim() === "") return undefined;
  const bare = /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : Number(value);
  return accepts(bare) ? `write ${bare}, without quotes` : undefined;
}
