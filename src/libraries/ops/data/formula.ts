import { closed, ref } from "../../../document/schema.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { computedMarks, computeValue } from "./computed.ts";

export const formula = defineComponent(
  {
    name: "formula",
    label: "Formula",
    category: "Data",
    description:
      "A figure worked out from other state, such as a cost rate, and kept up to date as that state changes.",
    ports: [],
    params: closed({ value: ref("scalarValue", { description: "The formula." }) }),
    state: [{ id: "value", type: "number", description: "What the formula comes to now." }],
    emits: [],
    metadata: { osdl: { shape: "auxiliary", ...computedMarks } },
  },
  { prepare: (params, setup) => computeValue(setup, setup.number(params.value, "value")) },
);
