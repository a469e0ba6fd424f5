import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RunScript } from "../../src/cli/run-script.ts";
import { packageRoot, scratchFolder } from "../support/scratch.ts";

test("a cache is not used for a changed script of the same length, and a run writes none", () => {
  const { path, write } = scratchFolder();
  const script = (name) => {
    write("run.cjs", `require("node:fs").writeFileSync(${JSON.stringify(join(path, name))}, "");`);
    return new RunScript(join(path, "run.cjs"));
  };
  script("old").writeCache();
  const before = readdirSync(path);
  script("new").start();
  expect(readdirSync(path).filter((name) => !before.includes(name))).toEqual(["new"]);
});

test("the build leaves a cache that this Node accepts", () => {
  expect(new RunScript(join(packageRoot, "dist/run.cjs")).script.cachedDataRejected).toBe(false);
});
