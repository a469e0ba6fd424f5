import { objectsIn } from "../json.ts";
import type { Problems } from "../problems.ts";
import type { OsdlDocument } from "../types.ts";
import { quoted } from "../wording.ts";
import { checkUnique } from "./unique.ts";

/** Only warnings: the standard has engines ignore views, so a stale drawing must not stop a run. */
export function checkViews({ model, views }: OsdlDocument, problems: Problems): void {
  if (!views) return;
  checkUnique(views, "id", "view", ["views"], problems, "warn");
  const lists = [
    { list: "elements", noun: "component", ids: idsOf(model.components) },
    { list: "routes", noun: "connection", ids: idsOf(model.connections) },
  ] as const;
  for (const [index, view] of objectsIn(views)) {
    for (const { list, noun, ids } of lists) {
      for (const [place, { ref }] of objectsIn<{ ref: string }>(view[list])) {
        const path = ["views", index, list, place, "ref"];
        if (typeof ref !== "string" || ids.has(ref) || problems.hasErrorAt(path)) continue;
        const fix = problems.suggest(ref, ids) ?? "remove it from the view";
        problems.warn("view-reference", path, `the view draws ${quoted(ref)}, but no ${noun} has that id`, fix);
      }
    }
  }
}

function idsOf(items: readonly { id?: string }[] | undefined): Set<string> {
  return new Set([...objectsIn(items)].flatMap(([, { id }]) => (typeof id === "string" ? id : [])));
}
