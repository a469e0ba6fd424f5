import { defineConfig } from "vitest/config";

/** Checks against data from outside the project, whose folders come from environment variables. */
export default defineConfig({
  test: { include: ["test/outside/**/*.outside.ts"], testTimeout: 300_000, isolate: false },
});
