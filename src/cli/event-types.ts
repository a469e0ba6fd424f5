import { payloads } from "../document/schemas/events.ts";
import { didYouMean } from "../document/suggest.ts";
import { passes } from "../kernel/events.ts";
import type { Model } from "../prepare/model.ts";
import { printable } from "../render/terminal.ts";

/** A misspelt type would give an empty file. It is not refused, since a component may emit more than it declares. */
export function warnOfUnknownTypes({ libraries }: Model, wanted: readonly string[]): void {
  const declared = libraries.flatMap(({ definition }) =>
    definition.library.components.flatMap(({ emits = [] }) => emits),
  );
  const known = [...Object.keys(payloads), ...declared.map(({ event }) => event)];
  for (const type of wanted) {
    if (known.some((other) => passes({ types: [type] }, other))) continue;
    const fix = didYouMean(type, known) ?? "give a type such as `entity.moved`, or a family such as `entity.*`";
    console.error(printable(`warning[events.unknownType]: no event is known as \`${type}\`; ${fix}`));
  }
}
