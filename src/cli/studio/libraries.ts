/** Hands the libraries that the user named to the browser, which has to run them too. */

import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { init, parse } from "es-module-lexer";
import { moduleResolve } from "import-meta-resolve";
import { messageOf } from "../../document/problems.ts";
import { findFile, loadLibraries } from "../../libraries/modules.ts";
import type { Assets } from "./assets.ts";
import type { SharedLibrary } from "./protocol.ts";

export async function shareLibraries(
  names: readonly string[],
  warn: (warning: string) => void,
): Promise<{ libraries: SharedLibrary[]; modules: Assets }> {
  const loaded = await loadLibraries(names);
  const graph = new ModuleGraph();
  const libraries: SharedLibrary[] = [];
  await init();
  for (const [index, name] of [...new Set(names)].entries()) {
    const { definition } = loaded[index];
    const file = await findFile(name);
    try {
      libraries.push({ definition, module: file.endsWith(".json") ? undefined : graph.add(pathToFileURL(file)) });
    } catch (error) {
      warn(`the studio can draw and check the components of ${name}, but not run them: ${messageOf(error)}`);
      libraries.push({ definition });
    }
  }
  return { libraries, modules: graph.sources };
}

/** Modules with their imports pointed at each other. A worker has no import map, so that cannot be left to the browser. */
class ModuleGraph {
  readonly sources = new Map<string, string>();
  private readonly addresses = new Map<string, string>();

  /** Adds a module and all that it imports, and returns its address. */
  add(url: URL): string {
    const known = this.addresses.get(url.href);
    if (known) return known;
    if (url.protocol !== "file:") throw new Error(`it imports ${url}, which a browser does not have`);
    const address = `/libraries/${this.addresses.size}.${url.pathname.endsWith(".json") ? "json" : "js"}`;
    this.addresses.set(url.href, address);
    let source = readFileSync(fileURLToPath(url), "utf8");
    for (const { type, specifier, start, end } of parse(source)[0].toReversed()) {
      if (typeof specifier !== "string") continue;
      const target =
        specifier === "osdl" ? "/osdl.js" : this.add(moduleResolve(specifier, url, new Set(["browser", "import"])));
      source = source.slice(0, start) + (type === "dynamic" ? JSON.stringify(target) : target) + source.slice(end);
    }
    this.sources.set(address, source);
    return address;
  }
}
