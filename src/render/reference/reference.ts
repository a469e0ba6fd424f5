import { templates } from "../../builder/templates.ts";
import { catalogueOf } from "../../document/checks/components.ts";
import { modelSchema } from "../../document/schemas/model.ts";
import { didYouMean } from "../../document/suggest.ts";
import type { LibraryDefinition } from "../../document/types.ts";
import { listed, quoted } from "../../document/wording.ts";
import { jsonText } from "../json.ts";
import { expressions, introduction, valueShapes, values } from "./language.ts";
import { blocks } from "./markdown.ts";
import { ShapeWriter } from "./shapes.ts";
import { describeLibrary, describeType } from "./types.ts";

/**
 * The reference as Markdown. With a `topic`, which is a type or a library's namespace, it covers that alone; without
 * one, it is enough to write a document from.
 */
export function referenceMarkdown(definitions: readonly LibraryDefinition[], topic?: string): string {
  return `${topic === undefined ? everything(definitions) : excerpt(definitions, topic)}\n`;
}

function everything(definitions: readonly LibraryDefinition[]): string {
  const shapes = new ShapeWriter();
  const document = shapes.properties(modelSchema, "Property");
  shapes.named.add("distribution").add("statechart");
  const libraries = definitions.map((definition) => describeLibrary(definition, "##", shapes));
  const examples = [...templates].map(
    ([name, create]) => `### With \`${name}\`\n\n\`\`\`json\n${jsonText(create())}\`\`\``,
  );
  return blocks(
    ...["# OSDL reference", introduction, "## Values", values, "## Expressions", expressions],
    ...["## The document", document, shapes.sections("###", valueShapes)],
    ...libraries,
    ...["## Examples", ...examples],
  );
}

function excerpt(definitions: readonly LibraryDefinition[], topic: string): string {
  const shapes = new ShapeWriter();
  const catalogue = catalogueOf(definitions);
  const type = catalogue.get(topic);
  const library = definitions.find(({ library }) => library.namespace === topic);
  const main = type ? describeType(topic, type, "#", shapes) : library && describeLibrary(library, "#", shapes);
  if (!main) {
    const namespaces = definitions.map(({ library }) => library.namespace);
    const names = [...catalogue.keys(), ...namespaces];
    const meant = names.filter((name) => name.endsWith(`.${topic}`)).map(quoted);
    const guess = meant.length > 0 ? `did you mean ${listed(meant, "or")}?` : didYouMean(topic, names);
    const fix = guess ?? `the libraries are ${listed(namespaces.map(quoted), "and")}`;
    throw new RangeError(`there is no type or library ${quoted(topic)}; ${fix}`);
  }
  const sections = shapes.sections("##", valueShapes);
  return blocks(main, sections, valueShapes.some((name) => shapes.named.has(name)) && `## Values\n\n${values}`);
}
