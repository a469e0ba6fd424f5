import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot, scratchFolder } from "../support/scratch.ts";

function compile(...args) {
  const { status, stdout } = spawnSync(join(packageRoot, "node_modules/.bin/tsc"), args, { encoding: "utf8" });
  expect(stdout).toBe("");
  expect(status).toBe(0);
}

test("with the published declarations, a right model compiles and each wrong port, param or state does not", () => {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    checkJs: true,
    noEmit: true,
  };
  const files = { "package.json": { type: "module" }, "tsconfig.json": { compilerOptions } };
  const { path } = scratchFolder(files, { installed: false });
  const installed = join(path, "node_modules/osdl");
  compile("-p", join(packageRoot, "tsconfig.build.json"), "--noCheck", "--outDir", join(installed, "dist/types"));
  cpSync(join(packageRoot, "package.json"), join(installed, "package.json"));
  symlinkSync(join(packageRoot, "node_modules/typebox"), join(path, "node_modules/typebox"));
  cpSync(join(import.meta.dirname, "consumer"), path, { recursive: true });
  cpSync(join(packageRoot, "examples/shuttle/library.mjs"), join(path, "library.mjs"));
  compile("-p", path);
});
