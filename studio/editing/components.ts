import type {
  ComponentSpec,
  ConnectionSpec,
  ExperimentSpec,
  OsdlDocument,
  OutputSpec,
  ViewSpec,
} from "../../src/document/types.ts";
import { type Catalogue, marksFor, paramsForm } from "./catalogue.ts";
import { append, mapAt, removeAt, setAt } from "./data.ts";
import { freshName, ownerOf } from "./names.ts";
import { completed } from "./starters.ts";
import { STATE_POSITIONS } from "./views.ts";

/** Adds a component with workable params. It is the last of the document's. */
export function addComponent(document: OsdlDocument, type: string, catalogue: Catalogue): OsdlDocument {
  const id = freshName(
    type.split(".")[1],
    document.model.components.map((component) => component.id),
  );
  const form = paramsForm(type, catalogue);
  const params = form ? completed(form, marksFor(type, catalogue).starterParams) : {};
  return append(document, ["model", "components"], { id, type, ...(Object.keys(params).length > 0 && { params }) });
}

/** Removes components with their connections, outputs and places. A formula that reads one is left, as a problem. */
export function removeComponents(document: OsdlDocument, ids: readonly string[]): OsdlDocument {
  const gone = new Set(ids);
  let changed = removeConnections(document, ({ from, to }) => gone.has(ownerOf(from)) || gone.has(ownerOf(to)));
  changed = removeAt(changed, ["model", "components"], ({ id }: ComponentSpec) => gone.has(id));
  changed = mapAt(changed, ["experiments"], (spec: ExperimentSpec) =>
    removeAt(spec, ["outputs"], ({ path }: OutputSpec) => gone.has(ownerOf(path))),
  );
  return mapAt(changed, ["views"], (view: ViewSpec) =>
    ids.reduce(
      (rest, id) => setAt(rest, [...STATE_POSITIONS, id], undefined),
      removeAt(view, ["elements"], ({ ref }: { ref: string }) => gone.has(ref)),
    ),
  );
}

export function removeConnections(
  document: OsdlDocument,
  unwanted: (connection: ConnectionSpec, index: number) => boolean,
): OsdlDocument {
  const ids = document.model.connections?.filter(unwanted).map(({ id }) => id);
  return straighten(removeAt(document, ["model", "connections"], unwanted), ids ?? []);
}

/** Forgets the bends of some connections, in every view. */
export function straighten(document: OsdlDocument, connectionIds: readonly (string | undefined)[]): OsdlDocument {
  const ids = new Set(connectionIds);
  return mapAt(document, ["views"], (view: ViewSpec) =>
    removeAt(view, ["routes"], ({ ref }: { ref: string }) => ids.has(ref)),
  );
}
