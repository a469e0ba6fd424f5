/** A library's own prose, on one line. It may have code spans; outside them, it cannot open a tag or a link. */
export function prose(text = ""): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/(?<!`)`[^`]+`(?!`)|[<`\\]|(?<=\])[(:]|^[#>]/g, (found) => (found.length > 1 ? found : `\\${found}`))
    .trim();
}

export function code(text: string): string {
  return `\`${text.replace(/[`\p{Cc}]/gu, " ")}\``;
}

/** Nothing, if there are no rows. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return "";
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

/** Paragraphs, without the empty ones. */
export function blocks(...parts: readonly (string | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
