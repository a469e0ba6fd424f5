import { defineConfig } from "rolldown";

export default defineConfig({
  input: { index: "src/index.ts" },
  platform: "neutral",
  resolve: { mainFields: ["module", "main"] },
  external: [/^node:/],
  optimization: { inlineConst: { mode: "all" } },
  output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js" },
});
