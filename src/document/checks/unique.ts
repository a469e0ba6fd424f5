import { objectsIn } from "../json.ts";
import type { Path, Problems } from "../problems.ts";
import { quoted } from "../wording.ts";

/** Reports each item whose `key` an earlier one has too. Returns the names that are repeated. */
export function checkUnique<Item extends object>(
  items: readonly Item[] | undefined,
  key: keyof Item & string,
  noun: string,
  path: Path,
  problems: Problems,
  severity: "error" | "warn" = "error",
): Set<string> {
  const firsts = new Map<string, number>();
  const repeated = new Set<string>();
  for (const [index, { [key]: name }] of objectsIn(items)) {
    if (typeof name !== "string") continue;
    const first = firsts.get(name);
    if (first === undefined) {
      firsts.set(name, index);
      continue;
    }
    repeated.add(name);
    const message = `${noun} ${quoted(name)} is already declared, at \`${path.at(-1)}[${first}]\``;
    problems[severity]("duplicate-id", [...path, index, key], message, "rename one of them");
  }
  return repeated;
}
