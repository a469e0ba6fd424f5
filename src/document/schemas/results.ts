import type { Static } from "typebox/type";
import { closed, dictionary, heading, local, Type } from "./builders.ts";
import { patterns } from "./names.ts";
import { scalar } from "./values.ts";

export const recordedValue = Type.Union([...scalar.anyOf, Type.Null()], {
  description: "A value of some state, or null if it has none.",
});

const summary = closed({ stats: dictionary(Type.Number()) }, { description: "Statistics, by name." });
const timeseries = closed(
  { times: Type.Array(Type.Number()), values: Type.Array(Type.Number()) },
  { description: "Points, earliest first." },
);
const final = closed({ value: local({ recordedValue }) }, { description: "The value when the run ended." });

const output = closed(
  {
    summary: Type.Optional(local({ summary })),
    timeseries: Type.Optional(local({ timeseries })),
    final: Type.Optional(local({ final })),
  },
  { minProperties: 1 },
);

export const resultsSchema = Type.Unsafe<Record<string, Static<typeof output>>>({
  ...heading("osdl.results.schema.json", "OSDL results", "What one run recorded, by output."),
  type: "object",
  patternProperties: { [patterns.nameOrPath]: local({ output }) },
  additionalProperties: false,
  $defs: { output, summary, timeseries, final, recordedValue },
});
