import type {
  ComponentSpec,
  ConnectionSpec,
  ExperimentSpec,
  OsdlDocument,
  OutputSpec,
  ViewSpec,
} from "../../src/document/types.ts";
import { type Catalogue, candidatesFor, marksFor, paramsForm, shapeFor } from "./catalogue.ts";
import { append, mapAt, removeAt, setAt } from "./data.ts";
import { type Form, keyFormOf, memberFormOf } from "./form.ts";
import { freshName, ownerOf } from "./names.ts";
import { namesComponent } from "./references.ts";
import { completed, starterFor } from "./starters.ts";
import { STATE_POSITIONS } from "./views.ts";
import { connect, continuation } from "./wiring.ts";

/** Adds a component with workable params. It is the last of the document's. */
export function addComponent(document: OsdlDocument, type: string, catalogue: Catalogue): OsdlDocument {
  const id = freshName(
    type.split(".")[1],
    document.model.components.map((component) => component.id),
  );
  const form = paramsForm(type, catalogue);
  let params = form ? completed(form, marksFor(type, catalogue).starterParams) : {};
  for (const key of form?.required ?? []) {
    const member = memberFormOf(form as Form, key);
    const other = candidatesFor(key, document.model.components, catalogue).at(-1);
    if (other && namesComponent(member)) params = setAt(params, [key], other);
    if (other && namesComponent(keyFormOf(member)))
      params = setAt(params, [key], { [other]: starterFor(memberFormOf(member, other)) });
  }
  return append(document, ["model", "components"], { id, type, ...(Object.keys(params).length > 0 && { params }) });
}

/** Joins two stocks by a new flow, which is the last of the components. */
export function addFlow(document: OsdlDocument, from: string, target: string, catalogue: Catalogue): OsdlDocument {
  const type = [...catalogue.keys()].find((name) => shapeFor(name, catalogue).form === "valve") as string;
  const added = addComponent(document, type, catalogue);
  const { id } = added.model.components[added.model.components.length - 1];
  const fed = connect(added, from, id, catalogue);
  return append(fed, ["model", "connections"], ...continuation(fed.model, id, target, catalogue));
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
