/** HTML or SVG that is safe to embed as it is. Build it with `markup`; `String()` gives its source. */
export class Markup {
  constructor(private readonly source: string) {}

  toString(): string {
    return this.source;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/**
 * A template in which every string is escaped, so that a user's text can only ever be text. Numbers are taken to be
 * coordinates and rounded to a tenth; lists are joined; `false` and `undefined` leave nothing.
 */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, k) => source + sourceOf(contents[k - 1]) + part));
}

function sourceOf(content: Content): string {
  if (typeof content === "number") return String(Math.round(content * 10) / 10);
  if (typeof content === "string") {
    // XML has no way to write most control characters, or half a surrogate pair.
    const legal = content.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
    return legal.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  if (content instanceof Markup) return String(content);
  return content ? content.map(sourceOf).join("") : "";
}

/** Cuts text to `length` characters, marking the cut. */
export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
