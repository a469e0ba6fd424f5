/** What is copied is itself a document, so it pastes into another model, or into a text editor. */
import type { ConnectionSpec, OsdlDocument } from "../../src/document/types.ts";
import { boundsOf } from "../../src/render/diagram/geometry.ts";
import type { Point } from "../../src/render/picture.ts";
import type { Catalogue } from "./catalogue.ts";
import { append, setAt } from "./data.ts";
import { freshName, ownerOf } from "./names.ts";
import { replaceReferences } from "./references.ts";
import { renameComponents } from "./rename.ts";
import { type Centres, centresIn, place } from "./views.ts";

/** Some components, the connections among them and the parameters that they read. */
export function copy(
  { model }: OsdlDocument,
  ids: readonly string[],
  centres: Centres,
  catalogue: Catalogue,
): OsdlDocument {
  const chosen = new Set(ids);
  const components = model.components.filter(({ id }) => chosen.has(id));
  const connections = model.connections?.filter(({ from, to }) => chosen.has(ownerOf(from)) && chosen.has(ownerOf(to)));
  const part: OsdlDocument = { osdl: "0.1", model: { name: model.name, components, connections } };
  const read = new Set<string>();
  const parameter = (name: string): string => {
    read.add(name);
    return name;
  };
  replaceReferences(part, { parameter }, catalogue);
  const whole = append(part, ["model", "parameters"], ...(model.parameters ?? []).filter(({ name }) => read.has(name)));
  return place(whole, 0, new Map([...centres].filter(([id]) => chosen.has(id))));
}

/** Adds a copy under fresh ids, with its top left centre at `corner`. Its references to itself follow the new ids. */
export function paste(
  document: OsdlDocument,
  part: OsdlDocument,
  { viewIndex, corner }: { viewIndex: number; corner: Point },
  catalogue: Catalogue,
): OsdlDocument {
  const { components, connections = [], parameters = [] } = document.model;
  const existing = new Set(components.map(({ id }) => id));
  const taken = new Set([...existing, ...part.model.components.map(({ id }) => id)]);
  const names = new Map<string, string>();
  for (const { id } of part.model.components.filter((component) => existing.has(component.id))) {
    const name = freshName(id, taken);
    names.set(id, name);
    taken.add(name);
  }
  const { model, views } = renameComponents(part, names, catalogue);
  const connectionIds = new Set(connections.map(({ id }) => id));
  const withoutClash = (spec: ConnectionSpec): ConnectionSpec =>
    connectionIds.has(spec.id) ? setAt(spec, ["id"], undefined) : spec;
  const missing = model.parameters?.filter(({ name }) => !parameters.some((known) => known.name === name)) ?? [];

  let changed = append(document, ["model", "components"], ...model.components);
  changed = append(changed, ["model", "connections"], ...(model.connections ?? []).map(withoutClash));
  changed = append(changed, ["model", "parameters"], ...missing);
  const centres = [...centresIn(views?.[0])];
  const origin = boundsOf(centres.map(([, centre]) => centre));
  const moved = ({ x, y }: Point): Point => ({ x: x - origin.x + corner.x, y: y - origin.y + corner.y });
  return place(changed, viewIndex, new Map(centres.map(([id, centre]) => [id, moved(centre)])));
}
