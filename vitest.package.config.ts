import { defineConfig } from "vitest/config";

/** The built package, installed as its users install it. This needs git, Chromium and the npm registry. */
export default defineConfig({
  test: { include: ["test/package/**/*.package.ts"], testTimeout: 180_000, hookTimeout: 900_000 },
});
