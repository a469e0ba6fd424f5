import type { Static, TArray, TOptional, TUnsafe } from "typebox/type";
import { anyObject, choice, closed, local, optionalText, Type } from "./builders.ts";
import { eventType, identifier, patterns } from "./names.ts";
import { expressionString, numericValue, value } from "./values.ts";

export const trigger = Type.Union([
  closed({
    type: Type.Literal("timeout"),
    delay: local({ numericValue }, { description: "How long after entering the state." }),
  }),
  closed({
    type: Type.Literal("rate"),
    rate: local({ numericValue }, { description: "The hazard: firings per unit of time in the state." }),
  }),
  closed({
    type: Type.Literal("condition"),
    expr: local({ expressionString }, { description: "What must hold." }),
  }),
  closed({ type: Type.Literal("message"), topic: Type.String({ description: "The topic to wait for." }) }),
  closed({
    type: Type.Literal("arrive"),
    port: local({ identifier }, { description: "The port through which the agent comes back." }),
  }),
]);

const payload = Type.Optional(anyObject("Data to carry along."));

export const action = Type.Union([
  closed({
    type: Type.Literal("set"),
    target: Type.String({ pattern: patterns.nameOrPath, description: "The attribute or writable state to change." }),
    value: local({ value }),
  }),
  closed({
    type: Type.Literal("send"),
    topic: Type.String({ description: "What the message is about." }),
    to: Type.Optional(
      choice(["self", "connected", "random", "all"], { default: "connected", description: "Which agents get it." }),
    ),
    payload,
  }),
  closed({
    type: Type.Literal("emit"),
    event: local({ eventType }, { description: "The type of the event to put on the stream." }),
    payload,
  }),
  closed({
    type: Type.Literal("depart"),
    port: local({ identifier }, { description: "The port through which the agent leaves, as an entity." }),
  }),
  closed({ type: Type.Literal("log"), message: Type.String({ description: "The text to log." }) }),
]);

function actions(description: string): TOptional<TArray<TUnsafe<Static<typeof action>>>> {
  return Type.Optional(Type.Array(local({ action }), { description }));
}

export const state = closed({
  id: local({ identifier }),
  label: optionalText("The name to show."),
  description: optionalText("What being in this state means."),
  onEnter: actions("What to do on entering."),
  onExit: actions("What to do on leaving."),
});

export const transition = closed({
  from: local({ identifier }, { description: "The state to leave." }),
  to: local({ identifier }, { description: "The state to enter." }),
  trigger: local({ trigger }),
  guard: Type.Optional(local({ expressionString }, { description: "What must also hold when the trigger fires." })),
  actions: actions("What to do between leaving and entering."),
  label: optionalText("The name to show."),
});

export const statechart = closed(
  {
    initial: local({ identifier }, { description: "The state to begin in." }),
    states: Type.Array(local({ state }), { minItems: 1 }),
    transitions: Type.Optional(Type.Array(local({ transition }))),
  },
  { description: "Behaviour, as states and the transitions between them." },
);
