import type { ExperimentSpec, OsdlDocument, ViewSpec } from "../../src/document/types.ts";
import { constants } from "../../src/expression/functions.ts";
import { attributesOf, type Catalogue } from "./catalogue.ts";
import { mapAt, renameKeyAt, setAt } from "./data.ts";
import { checkNewName, ownerOf, Refusal } from "./names.ts";
import { replaceReferences } from "./references.ts";
import { STATE_POSITIONS } from "./views.ts";

function renamer(
  key: string,
  names: ReadonlyMap<string, string>,
): (item: Record<string, string>) => Record<string, string> {
  return (item) => setAt(item, [key], names.get(item[key]) ?? item[key]);
}

export function renameComponent(document: OsdlDocument, from: string, to: string, catalogue: Catalogue): OsdlDocument {
  checkNewName(
    to,
    document.model.components.map(({ id }) => id),
  );
  return renameComponents(document, new Map([[from, to]]), catalogue);
}

/** Renames components, and follows them into connections, expressions, outputs and views. */
export function renameComponents(
  document: OsdlDocument,
  names: ReadonlyMap<string, string>,
  catalogue: Catalogue,
): OsdlDocument {
  const path = (text: string): string => (names.get(ownerOf(text)) ?? ownerOf(text)) + text.slice(ownerOf(text).length);
  const changed = replaceReferences(document, { path, component: path }, catalogue);
  return mapAt(mapAt(changed, ["model", "components"], renamer("id", names)), ["views"], (view: ViewSpec) =>
    [...names].reduce(
      (renamed, [from, to]) => renameKeyAt(renamed, STATE_POSITIONS, from, to),
      mapAt(view, ["elements"], renamer("ref", names)),
    ),
  );
}

export function renameParameter(document: OsdlDocument, from: string, to: string, catalogue: Catalogue): OsdlDocument {
  const { components, parameters = [] } = document.model;
  const attributes = components.flatMap((component) => attributesOf(component, catalogue));
  checkNewName(to, [...parameters.map(({ name }) => name), ...attributes, ...constants.keys()]);
  if (attributes.includes(from)) {
    throw new Refusal(
      `An attribute is also called ${from}, so a formula could mean either. Rename the attribute first.`,
    );
  }
  const names = new Map([[from, to]]);
  const changed = replaceReferences(document, { parameter: (name) => names.get(name) ?? name }, catalogue);
  return mapAt(
    mapAt(changed, ["model", "parameters"], renamer("name", names)),
    ["experiments"],
    (spec: ExperimentSpec) =>
      mapAt(renameKeyAt(spec, ["parameters"], from, to), ["sweep"], renamer("parameter", names)),
  );
}
