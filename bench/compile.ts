import { readdirSync } from "node:fs";
import { build } from "rolldown";
import { benchFile, compiledFile } from "./contestants.ts";

/**
 * Compiles the programs that are timed, so that plain Node runs them. The tsx loader detaches an ArrayBuffer, after
 * which V8 checks every access to a typed array in that process.
 */
export async function compileContestants(): Promise<void> {
  const scriptsIn = (folder: string): string[] =>
    readdirSync(benchFile(folder))
      .filter((file) => /\.(ts|mjs)$/.test(file))
      .map((file) => benchFile(`${folder}/${file}`));
  await build({
    input: [benchFile("measure.ts"), ...scriptsIn("workloads"), ...scriptsIn("peers")],
    platform: "node",
    external: /^[\w@][^:]*$/,
    // Files keep their places, since some find others by relative path.
    output: { dir: compiledFile(""), cleanDir: true, preserveModules: true, preserveModulesRoot: benchFile(".") },
  });
}
