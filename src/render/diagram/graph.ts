import { isObject } from "../../document/json.ts";
import { defaultLimits } from "../../document/limits.ts";
import {
  type ComponentDefinition,
  type ComponentSpec,
  type LibraryDefinition,
  type ModelSpec,
  marksOf,
  type Statechart,
} from "../../document/types.ts";
import { ExpressionSyntaxError, parseExpression } from "../../expression/parse.ts";
import { leavesOf } from "../../expression/tree.ts";
import { type Shape, shapeNamed } from "./shapes.ts";

/** What a diagram shows of a model, before anything has a position. */
export interface ModelGraph {
  nodes: Map<string, GraphNode>;
  edges: GraphEdge[];
}

export interface GraphNode {
  component: ComponentSpec;
  shape: Shape;
  name: string;
  /** The name of the component's type, for people. */
  caption: string;
  statechart?: Statechart;
}

export interface GraphEdge {
  from: string;
  to: string;
  /** A `pipe` joins a flow to a stock; a `signal` carries messages or values; a `dependency` is no connection. */
  kind: "entity" | "signal" | "pipe" | "dependency";
  /** Its place among the model's connections. */
  index?: number;
  id?: string;
  label?: string;
}

/** Members of `params` that hold prose or name something written to, and so read nothing. */
const NOT_READ = new Set(["label", "description", "message", "topic", "event", "target", "entityType"]);

/** Needs the libraries' definitions only. A component of an unknown type is a plain box. */
export function modelGraph(model: ModelSpec, libraries: readonly LibraryDefinition[]): ModelGraph {
  const definitions = new Map<string, ComponentDefinition>(
    libraries.flatMap(({ library }) => library.components.map((type) => [`${library.namespace}.${type.name}`, type])),
  );
  const nodes = new Map(model.components.map((spec) => [spec.id, nodeFor(spec, definitions.get(spec.type))]));

  const connections = (model.connections ?? []).flatMap((connection, index): GraphEdge[] => {
    const [[from, portId], [to]] = [connection.from.split("."), connection.to.split(".")];
    const [source, target] = [nodes.get(from), nodes.get(to)];
    if (!source || !target) return [];
    const ports = definitions.get(source.component.type)?.ports ?? [];
    const carries = ports.find(({ id }) => id === portId)?.kind ?? "entity";
    const isPipe = source.shape.form === "valve" || target.shape.form === "valve";
    const kind = isPipe ? "pipe" : carries === "entity" ? "entity" : "signal";
    const port =
      ports.filter(({ direction }) => direction === "out").length > 1 && portId !== "out" ? portId : undefined;
    return [{ from, to, kind, index, id: connection.id, label: connection.label ?? port }];
  });

  const dependencies = model.components
    .flatMap(({ id, params }) => [
      ...[...componentsRead(params, nodes)].map((from) => ({ from, to: id })),
      ...[...componentsWritten(params, nodes)].map((to) => ({ from: id, to })),
    ])
    .filter(({ from, to }) => from !== to && !nodes.get(from)?.shape.ambient)
    .map((ends): GraphEdge => ({ ...ends, kind: "dependency" }));
  return { nodes, edges: [...connections, ...dependencies] };
}

export function subgraph({ nodes, edges }: ModelGraph, keep: (id: string) => boolean): ModelGraph {
  return {
    nodes: new Map([...nodes].filter(([id]) => keep(id))),
    edges: edges.filter(({ from, to }) => keep(from) && keep(to)),
  };
}

function nodeFor(component: ComponentSpec, definition: ComponentDefinition | undefined): GraphNode {
  const shape = shapeNamed(definition && marksOf(definition).shape);
  const statechart = membersOf(component.params).find(isStatechart);
  return {
    component,
    shape,
    name: component.label ?? component.id,
    caption: definition?.label ?? component.type,
    statechart,
  };
}

/** The components whose state an expression in `params` reads, and the resources that `params` names. */
function componentsRead(params: unknown, nodes: ModelGraph["nodes"]): Set<string> {
  const members = membersOf(params);
  const texts = members.filter((member) => typeof member === "string");
  const names = [...texts, ...members.filter(isObject).flatMap(Object.keys)];
  const ids = [...texts.flatMap(pathOwners), ...names.filter((name) => nodes.get(name)?.shape.shared)];
  return new Set(ids.filter((id) => nodes.has(id)));
}

/** The components whose state `params` assigns to, by having its path as a key or as a `target`. */
function componentsWritten(params: unknown, nodes: ModelGraph["nodes"]): Set<string> {
  const objects = membersOf(params).filter(isObject);
  const paths = objects.flatMap((each) => [
    ...Object.keys(each),
    ...(typeof each.target === "string" ? [each.target] : []),
  ]);
  return new Set(paths.flatMap(pathOwners).filter((id) => nodes.has(id)));
}

function pathOwners(text: string): string[] {
  if (!text.includes(".")) return [];
  try {
    return leavesOf(parseExpression(text, defaultLimits.nesting)).flatMap((leaf) =>
      leaf.kind === "name" && leaf.name.includes(".") ? [leaf.name.split(".")[0]] : [],
    );
  } catch (error) {
    if (error instanceof ExpressionSyntaxError) return [];
    throw error;
  }
}

/** A value and all that is nested in it. */
function membersOf(value: unknown, found: unknown[] = []): unknown[] {
  found.push(value);
  if (typeof value !== "object" || value === null) return found;
  for (const [key, member] of Object.entries(value)) if (!NOT_READ.has(key)) membersOf(member, found);
  return found;
}

function isStatechart(value: unknown): value is Statechart {
  const { initial, states } = (value ?? {}) as Partial<Statechart>;
  return typeof initial === "string" && Array.isArray(states) && states.some((state) => state?.id === initial);
}
