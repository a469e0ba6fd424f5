import { defineConfig } from "vitest/config";
import { inline } from "./scripts/inline/plugin.ts";

/** Checks against data from outside the project, whose folders come from environment variables. */
export default defineConfig({
  plugins: [inline],
  test: { include: ["test/outside/**/*.outside.ts"], testTimeout: 300_000, isolate: false },
});
