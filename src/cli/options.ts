import { Option } from "commander";

/** Gathers the values of an option that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export interface ModelOptions {
  readonly library?: readonly string[];
}

export function libraryOption(): Option {
  return new Option(
    "--library <module>",
    "load a component library: a module, or a JSON definition (repeatable)",
  ).argParser(collect);
}
