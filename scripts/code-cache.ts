// V8 compiles a function when it is first called, so a short run with each library comes before the cache is written.
import { once } from "node:events";
import { resolve } from "node:path";
import { RunScript } from "../src/cli/run-script.ts";

const script = new RunScript(resolve("dist/run.cjs"));
for (const example of ["bank", "treatment-centre", "fishery", "word-of-mouth"]) {
  process.argv.splice(2, Infinity, "run", `examples/${example}.osdl.json`, "--replications", "2");
  script.start();
  await once(process, "beforeExit");
  if (process.exitCode) throw new Error(`the example ${example} did not run`);
}
script.writeCache();
