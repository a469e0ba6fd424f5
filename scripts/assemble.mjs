// Compiles src/numerics/assembly and writes the WebAssembly binary to standard output.
import { fileURLToPath } from "node:url";
import { libraryFiles, main } from "assemblyscript/asc";

const sources = fileURLToPath(new URL("../src/numerics/assembly/", import.meta.url));
// Above shrink level 0, AssemblyScript's Math switches to smaller algorithms that round differently.
const options = "--optimizeLevel 3 --shrinkLevel 0 --runtime stub --noAssert --enable simd --use abort=".split(" ");

// The two-lane logarithm shares the tables of Math.log, which the standard library keeps to itself.
libraryFiles["util/math"] += "\nexport { LOG_DATA_TAB1, LOG_DATA_TAB2 };";

const { error } = await main(["index.ts", "--baseDir", sources, "--outFile", "numerics.wasm", ...options], {
  stderr: process.stderr,
  writeFile: (_name, binary) => void process.stdout.write(binary),
});
if (error) throw error;
