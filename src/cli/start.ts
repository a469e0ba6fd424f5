#!/usr/bin/env node
// Half of a short `osdl run` is spent compiling. Node 20 can keep compiled code for a script but not for modules, so
// that command is also bundled as one script, whose compiled form is kept beside it, as Python keeps its own.

// Fetching Node's modules this way spares evaluating every one of their exports.
const { readFileSync, renameSync, statSync, writeFileSync } = process.getBuiltinModule("node:fs");

const [command, ...options] = process.argv.slice(2);
// A script cannot import the user's modules, and help would leave little compiled code to keep.
const needsModules = command !== "run" || options.some((option) => /^(--library|--attachment|--help|-h)/.test(option));

if (needsModules) import("./main.ts");
else runScript(process.getBuiltinModule("node:url").fileURLToPath(new URL("run.cjs", import.meta.url)));

function runScript(filename: string): void {
  const { Script } = process.getBuiltinModule("node:vm");
  const { createRequire } = process.getBuiltinModule("node:module");
  // V8 itself compares only the length of the source.
  const cache = `${filename}.${process.version}-${statSync(filename).ctimeMs}.cache`;
  const cachedData = statSync(cache, { throwIfNoEntry: false }) && readFileSync(cache);
  const script = new Script(`(function (require, meta) {${readFileSync(filename, "utf8")}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) {
    process.once("exit", (status) => {
      if (status === 0) keep(cache, () => script.createCachedData());
    });
  }
  script.runInThisContext()(createRequire(filename), import.meta);
}

function keep(cache: string, compiled: () => Uint8Array): void {
  const draft = `${cache}.${process.pid}.cache`;
  try {
    writeFileSync(draft, "");
    writeFileSync(draft, compiled());
    renameSync(draft, cache);
  } catch {
    // An installation that is read-only starts more slowly, and is none the worse otherwise.
  }
}
