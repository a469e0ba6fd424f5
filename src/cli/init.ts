import { templates } from "../builder/templates.ts";
import { listed, quoted } from "../document/wording.ts";
import { jsonText } from "../render/json.ts";
import { UsageError } from "./exit.ts";
import { createOutput } from "./files.ts";

export async function init(name: string, { output }: { output?: string }): Promise<void> {
  const create = templates.get(name);
  if (!create) {
    throw new UsageError(
      `there is no template ${quoted(name)}; choose ${listed([...templates.keys()].map(quoted), "or")}`,
    );
  }
  await createOutput(jsonText(create()), output);
}
