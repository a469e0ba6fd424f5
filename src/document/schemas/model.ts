import { anyObject, choice, closed, heading, local, optionalText, Type, version } from "./builders.ts";
import { experiment, output, recorder } from "./experiment.ts";
import { eventType, identifier, metadata, portRef, statePath, typeName } from "./names.ts";
import { action, state, statechart, transition, trigger } from "./statechart.ts";
import {
  distribution,
  expression,
  expressionString,
  numericValue,
  paramRef,
  scalar,
  scalarValue,
  value,
} from "./values.ts";

const label = optionalText("The name to show.");
const description = optionalText("Notes for the reader.");
const tags = Type.Optional(Type.Array(Type.String(), { description: "Words to group or find it by." }));
const optionalMetadata = Type.Optional(local({ metadata }));

const integrationConfig = closed(
  {
    method: Type.Optional(choice(["euler", "rk4"], { default: "euler" })),
    dt: Type.Optional(Type.Number({ exclusiveMinimum: 0, default: 1, description: "The length of a step." })),
  },
  { description: "How stocks are advanced." },
);

const timeConfig = closed({
  unit: Type.Optional(
    choice(["ticks", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"], {
      default: "ticks",
      description: "What 1 means in every time and rate.",
    }),
  ),
  start: Type.Optional(
    Type.Union([Type.Number(), Type.String()], { description: "The number or ISO 8601 date to show for time 0." }),
  ),
  integration: Type.Optional(local({ integrationConfig })),
});

const parameterDef = closed({
  name: local({ identifier }),
  label,
  description,
  type: Type.Optional(choice(["number", "integer", "boolean", "string"], { default: "number" })),
  default: Type.Optional(scalar),
  unit: optionalText("Shown beside the value; never converted."),
  min: Type.Optional(Type.Number({ description: "The least value allowed." })),
  max: Type.Optional(Type.Number({ description: "The greatest value allowed." })),
  choices: Type.Optional(
    Type.Array(Type.Union([Type.Number(), Type.String()]), { minItems: 1, description: "The only values allowed." }),
  ),
  metadata: optionalMetadata,
});

const component = closed(
  {
    id: local({ identifier }, { description: "What connections, expressions and outputs call it." }),
    type: local({ typeName }),
    label,
    description,
    params: Type.Optional(anyObject("Its settings, which depend on its type.")),
    tags,
    metadata: optionalMetadata,
  },
  { not: { properties: { type: { const: "core.composite" } }, required: ["type"] } },
);

const connection = closed({
  id: Type.Optional(local({ identifier }, { description: "What a view's route calls it." })),
  from: local({ portRef }),
  to: local({ portRef }),
  label,
  params: Type.Optional(anyObject("Settings that the components at both ends can read.")),
  tags,
  metadata: optionalMetadata,
});

const model = closed({
  name: local({ identifier }),
  label,
  description,
  time: Type.Optional(local({ timeConfig })),
  parameters: Type.Optional(Type.Array(local({ parameterDef }), { description: "Inputs that experiments can vary." })),
  components: Type.Array(local({ component })),
  connections: Type.Optional(Type.Array(local({ connection }))),
  metadata: optionalMetadata,
});

const point = closed({ x: Type.Number(), y: Type.Number() });
const extent = Type.Optional(Type.Number({ exclusiveMinimum: 0 }));

const element = closed({
  ref: local({ identifier }, { description: "The component to place." }),
  ...point.properties,
  width: extent,
  height: extent,
});

const route = closed({
  ref: local({ identifier }, { description: "The connection to draw." }),
  vertices: Type.Optional(Type.Array(local({ point }))),
});

const view = closed({
  id: local({ identifier }),
  label,
  type: Type.Optional(choice(["canvas"], { default: "canvas" })),
  elements: Type.Optional(Type.Array(element)),
  routes: Type.Optional(Type.Array(route)),
  metadata: optionalMetadata,
});

export const modelDefinitions = {
  ...{ identifier, typeName, portRef, statePath, eventType, expressionString, metadata },
  ...{ model, timeConfig, integrationConfig, parameterDef, component, connection },
  ...{ paramRef, expression, scalarValue, numericValue, value, distribution },
  ...{ statechart, state, transition, trigger, action },
  ...{ experiment, output, recorder, view, point },
};

export const modelHeading = heading(
  "osdl.schema.json",
  "OSDL document",
  "A simulation model, with its experiments and views. Each component's `params` has a further schema in its library.",
);

export const modelSchema = closed(
  {
    $schema: optionalText("Where an editor finds this schema."),
    osdl: version,
    model: local({ model }),
    experiments: Type.Optional(Type.Array(local({ experiment }), { description: "Ways to run the model." })),
    views: Type.Optional(Type.Array(local({ view }), { description: "Drawings. They never change results." })),
    metadata: optionalMetadata,
  },
  { ...modelHeading, $defs: modelDefinitions },
);
