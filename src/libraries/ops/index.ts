import { defineLibrary } from "../../prepare/library.ts";
import { formula } from "./data/formula.ts";
import { mathFunction } from "./data/function.ts";
import { pipeline } from "./data/pipeline.ts";
import { table } from "./data/table.ts";
import { variable } from "./data/variable.ts";

export const ops = defineLibrary({
  namespace: "ops",
  name: "Operations",
  version: "0.1.0",
  description: "What real studies need beyond the standard's libraries: stations, resources, arrivals and data.",
  components: [variable, formula, table, mathFunction, pipeline],
});
