import { defineConfig } from "vitest/config";
import { inline } from "./scripts/inline/plugin.ts";

export default defineConfig({
  plugins: [inline],
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    isolate: false,
    server: { deps: { external: [/\/dist\//] } },
  },
});
