import { checkDocument } from "../../src/document/check.ts";
import { defaultLimits } from "../../src/document/limits.ts";
import { Problems } from "../../src/document/problems.ts";
import { readDocument } from "../../src/document/read.ts";
import { choice, closed, ref, Type } from "../../src/document/schema.ts";

export const shop = {
  osdl: "0.1",
  library: {
    namespace: "shop",
    name: "Shop",
    version: "1.0.0",
    description: "Types to check documents against.",
    components: [
      {
        name: "door",
        description: "Lets customers in.",
        ports: [{ id: "out", direction: "out" }],
        params: closed({ gap: ref("numericValue"), limit: Type.Optional(Type.Integer({ minimum: 1 })) }),
        metadata: { osdl: { requiredPorts: ["out"] } },
      },
      {
        name: "till",
        description: "Serves them.",
        ports: [
          { id: "in", direction: "in", multiple: true },
          { id: "out", direction: "out" },
          { id: "open", direction: "in", kind: "value" },
        ],
        params: closed(
          {
            staff: Type.Optional(ref("scalarValue")),
            order: Type.Optional(choice(["fifo", "priority"])),
            rank: Type.Optional(ref("expressionString")),
            mood: Type.Optional(ref("statechart")),
          },
          JSON.parse(`{
            "if": { "properties": { "order": { "const": "priority" } }, "required": ["order"] },
            "then": { "required": ["rank"] },
            "else": { "not": { "required": ["rank"] } }
          }`),
        ),
        state: [{ id: "busy", type: "integer", description: "Customers being served." }],
      },
      { name: "exit", description: "Lets them out.", ports: [{ id: "in", direction: "in", multiple: true }] },
    ],
  },
} as const;

export function bank() {
  return {
    osdl: "0.1",
    model: {
      name: "bank",
      time: { unit: "minutes" },
      parameters: [
        { name: "tellers", type: "integer", default: 2, min: 1, max: 9 },
        { name: "policy", type: "string", default: "fair", choices: ["fair", "fast"] },
      ],
      components: [
        { id: "door", type: "shop.door", params: { gap: { dist: "exponential", rate: 0.5 } } },
        { id: "teller", type: "shop.till", params: { staff: { param: "tellers" } } },
        { id: "exit", type: "shop.exit" },
      ],
      connections: [
        { id: "enter", from: "door.out", to: "teller.in" },
        { from: "teller.out", to: "exit.in" },
      ],
    },
    experiments: [
      {
        name: "day",
        duration: 480,
        parameters: { policy: "fast" },
        sweep: [{ parameter: "tellers", values: [1, 2] }],
        outputs: [{ path: "teller.busy", records: [{ type: "summary", statistics: ["mean"] }] }],
      },
    ],
    views: [{ id: "main", elements: [{ ref: "door", x: 0, y: 0 }], routes: [{ ref: "enter" }] }],
  };
}

/** The bank, with the value at each pointer replaced, or removed if it is undefined. */
export function bankWith(changes) {
  const document = bank();
  for (const [pointer, value] of Object.entries(changes)) {
    const steps = pointer.split("/").slice(1);
    const key = steps.pop();
    steps.reduce((part, step) => part[step], document)[key] = value;
  }
  return document;
}

export function inspect(source, limitChanges = {}) {
  const limits = { ...defaultLimits, ...limitChanges };
  const problems = new Problems();
  const { value, locate } = readDocument(source, { file: "bank.json", limits }, problems);
  const document = checkDocument(value, [shop], limits, problems);
  return { value, document, problems, found: locate(problems.list) };
}
