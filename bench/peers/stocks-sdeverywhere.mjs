// Translates a Vensim model to JavaScript and times the last of its runs: stocks-sdeverywhere.mjs HOME FILE OUTPUT WORK RUNS
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [home, file, output, work, runs] = process.argv.slice(2);
const require = createRequire(resolve(home, "package.json"));
const load = (path) => import(pathToFileURL(path).href);
const { parseAndGenerate } = await load(require.resolve("@sdeverywhere/compile"));
const { createSynchronousModelRunner } = require("@sdeverywhere/runtime");

const folder = dirname(file);
const spec = { inputVarNames: [], outputVarNames: [output] };
const code = await parseAndGenerate(readFileSync(file, "utf8"), "vensim", spec, ["generateJS"], folder, output, folder);
const { default: createModel } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
const runner = createSynchronousModelRunner(await createModel());
const outputs = runner.createOutputs();
for (let run = 0; run < Number(runs); run++) runner.runModelSync([], outputs);
const check = outputs.varSeries[0].points.at(-1).y;
console.log(JSON.stringify({ work: Number(work), seconds: outputs.runTimeInMillis / 1e3, check }));
