import { anyObject, choice, closed, heading, local, optionalText, Type, version } from "./builders.ts";
import { eventType, identifier, patterns } from "./names.ts";
import { recordedValue } from "./results.ts";
import { scalar as stateValue } from "./values.ts";

const text = Type.String();
const payload = Type.Optional(anyObject("Details, which depend on the type."));

/** The payload of each event type that the standard defines. */
export const payloads = {
  "sim.started": closed({ model: text, duration: Type.Optional(Type.Number()), seed: Type.Optional(Type.Integer()) }),
  "sim.progress": closed({ progress: Type.Number({ minimum: 0, maximum: 1, description: "Time over duration." }) }),
  "sim.completed": closed({ reason: choice(["endTime", "condition", "requested", "quiescent"]) }),
  "sim.error": closed({
    code: choice(["component.failure", "kernel.runtime", "expression.error"]),
    message: text,
    source: optionalText("The component that failed."),
    operation: Type.Optional(choice(["start", "handle", "receive", "finish"])),
    time: Type.Optional(Type.Number()),
  }),
  "sim.aborted": closed({ reason: choice(["budgetExceeded", "cancelled"]) }),
  "entity.created": closed({ entityId: text, entityType: Type.Optional(text), at: text }),
  "entity.moved": closed({
    entityId: text,
    from: Type.Optional(text),
    to: text,
    position: Type.Optional(Type.Array(Type.Number(), { minItems: 2, maxItems: 3, description: "Where to draw it." })),
  }),
  "entity.disposed": closed({ entityId: text, at: text }),
  "state.changed": closed({ path: text, value: local({ stateValue }) }),
  "param.changed": closed({ name: identifier, value: local({ stateValue }) }),
  "metric.updated": closed({ name: text, value: local({ recordedValue }) }),
  "value.changed": closed({ port: text, value: local({ stateValue }) }),
  "agent.transitioned": closed({ agentId: text, from: text, to: text }),
  "message.sent": Type.Union([
    closed(
      { topic: text, fromAgent: Type.Optional(text), toAgent: Type.Optional(text), payload },
      { description: "Between agents." },
    ),
    closed({ from: Type.Optional(text), to: text, port: text, payload }, { description: "Between components." }),
  ]),
};

/** `sim.started` has its payload in `$defs/simStarted`. */
function definitionName(type: string): string {
  return type.replace(/\.(.)/, (_, initial: string) => initial.toUpperCase());
}

export const eventSchema = closed(
  {
    v: version,
    seq: Type.Integer({ minimum: 0, description: "Its place in the run's stream." }),
    time: Type.Number({ minimum: 0, description: "When it happened, on the simulation clock." }),
    wallTime: Type.Optional(Type.Integer({ description: "When it happened, in Unix milliseconds." })),
    type: eventType,
    source: Type.String({ pattern: patterns.nameOrPath, description: "A component's id, or `kernel`." }),
    run: Type.Optional(
      closed({
        experiment: Type.Optional(text),
        replication: Type.Optional(Type.Integer({ minimum: 1 })),
        scenario: Type.Optional(Type.Integer({ minimum: 0 })),
      }),
    ),
    payload,
  },
  {
    ...heading("osdl.events.schema.json", "OSDL event", "One thing that happened in a run."),
    allOf: Object.entries(payloads).map(([type, shape]) => ({
      if: Type.Object({ type: Type.Literal(type) }),
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      then: Type.Object({ payload: local({ [definitionName(type)]: shape }) }),
    })),
    $defs: {
      ...Object.fromEntries(Object.entries(payloads).map(([type, shape]) => [definitionName(type), shape])),
      stateValue,
      recordedValue,
    },
  },
);
