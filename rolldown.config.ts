import { defineConfig } from "rolldown";
import { esmExternalRequirePlugin } from "rolldown/plugins";
import manifest from "./package.json" with { type: "json" };

/** Loaded at every start, where reading their many files would cost more than the run. The rest stay packages. */
const bundled = ["commander", "jsonc-parser", "typebox"];
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => !bundled.includes(name),
);

export default defineConfig({
  input: { index: "src/index.ts", node: "src/node.ts", cli: "src/cli/main.ts", thread: "src/runner/node/thread.ts" },
  platform: "neutral",
  resolve: { mainFields: ["module", "main"] },
  external: (id) => packages.some((name) => id === name || id.startsWith(`${name}/`)),
  plugins: [esmExternalRequirePlugin({ external: [/^node:/] })],
  optimization: { inlineConst: { mode: "all" } },
  output: {
    dir: "dist",
    cleanDir: true,
    chunkFileNames: "chunks/[name]-[hash].js",
    // V8 treats a module's own functions and classes as constants, but not those that it imports.
    codeSplitting: { groups: [{ name: "engine", test: /src[\\/](run[\\/]run|libraries[\\/]load)\.ts$/ }] },
  },
});
