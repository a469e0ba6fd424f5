import {
  type ComponentDefinition,
  type LibraryDefinition,
  type Marks,
  marksOf,
  type PortDefinition,
  type StateDefinition,
} from "../../document/types.ts";
import { blocks, code, prose, table } from "./markdown.ts";
import type { ShapeWriter } from "./shapes.ts";

export function describeLibrary({ library }: LibraryDefinition, level: string, shapes: ShapeWriter): string {
  const { namespace, name, description, components } = library;
  const types = components.map((type) => describeType(`${namespace}.${type.name}`, type, `${level}#`, shapes));
  return blocks(`${level} ${code(namespace)}: ${prose(name)}`, prose(description), ...types);
}

export function describeType(name: string, type: ComponentDefinition, level: string, shapes: ShapeWriter): string {
  const marks = marksOf(type);
  const events = (type.emits ?? []).map(({ event, description }) => [code(event), prose(description)]);
  return blocks(
    `${level} ${code(name)}`,
    prose(type.description),
    shapes.properties(type.params ?? {}, "Param"),
    table(
      ["Port", "Type", "Meaning"],
      type.ports.map((port) => portRow(port, marks)),
    ),
    table(
      ["State", "Type", "Meaning"],
      (type.state ?? []).map((state) => stateRow(state, marks)),
    ),
    table(["Event", "Meaning"], events),
  );
}

function portRow({ id, direction, kind = "entity", multiple, description }: PortDefinition, marks: Marks): string[] {
  const carries = marks.continuousState?.length && kind === "entity" ? "flow" : kind;
  const traits = [`${carries} ${direction}`, multiple && "many", marks.externalPorts?.includes(id) && "external"];
  const name = marks.requiredPorts?.includes(id) ? `**${code(id)}**` : code(id);
  return [name, traits.filter(Boolean).join(", "), prose(description)];
}

function stateRow({ id, type, unit, description }: StateDefinition, marks: Marks): string[] {
  const traits = [
    type,
    prose(unit),
    marks.perEntityState?.includes(id) && "per entity",
    marks.writableState?.includes(id) && "writable",
  ];
  const name = marks.groupedState?.includes(id) ? `${id}.<name>` : id;
  return [code(name), traits.filter(Boolean).join(", "), prose(description)];
}
