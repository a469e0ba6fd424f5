import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join, relative, sep } from "node:path";

/** Everything that may be served, by its path in a URL. A request is looked up here, and never on the disk. */
export type Assets = ReadonlyMap<string, string | Buffer>;

const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".json", "application/json"],
  [".svg", "image/svg+xml"],
  [".woff2", "font/woff2"],
]);

export function typeOf(path: string): string {
  return TYPES.get(extname(path)) ?? "text/plain; charset=utf-8";
}

export function readAssets(folder: string): Assets {
  if (!existsSync(join(folder, "index.html"))) throw new Error("the studio has not been built; run `npm run build`");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(files.map((file) => [`/${relative(folder, file).replaceAll(sep, "/")}`, readFileSync(file)]));
}
