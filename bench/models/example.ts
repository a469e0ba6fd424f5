import { readFileSync } from "node:fs";

/** One of the shipped examples, with some settings of its first experiment replaced. */
export function example(name: string, settings: object): object {
  const document = JSON.parse(readFileSync(new URL(`../../examples/${name}.osdl.json`, import.meta.url), "utf8"));
  return { ...document, experiments: [{ ...document.experiments[0], ...settings }] };
}
