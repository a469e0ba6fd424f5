import { type closed, ref, type Static, Type } from "../../../document/schema.ts";
import type { ScalarValue } from "../../../document/types.ts";
import type { ScalarPlan, ValuePlan } from "../../../kernel/value-plan.ts";
import type { ComponentSetup } from "../../../prepare/setup.ts";
import { type Distribution, distributions } from "../../../random/distributions.ts";
import { entrance, exit } from "../../common/ports.ts";
import { type ClassesPlan, classesParam, prepareClasses, type StateSpec, stateOfClasses } from "../entities/measure.ts";
import { prepareAmount } from "../params.ts";
import type { NeedsPlan } from "../resources/needs.ts";

export const linePorts = [
  entrance,
  exit,
  {
    id: "balked",
    direction: "out",
    description:
      "For entities that will not join the queue, or find it full. Unless it is connected, a full queue blocks.",
  },
  { id: "abandoned", direction: "out", description: "For entities whose patience runs out." },
] as const;

export const lineParams = {
  queueCapacity: Type.Optional(
    ref("scalarValue", { description: "How many may wait, which may be 0; by default, any number." }),
  ),
  priority: Type.Optional(
    ref("scalarValue", {
      default: 0,
      description: "An entity's rank, worked out as it arrives. The highest goes first, and ties go to the earliest.",
    }),
  ),
  patience: Type.Optional(
    ref("numericValue", { description: "How long an entity waits before it abandons; by default, for ever." }),
  ),
  balking: Type.Optional(
    ref("scalarValue", {
      description: "The chance that an entity which would have to wait leaves instead. A condition counts as 1 or 0.",
    }),
  ),
  classes: classesParam("waitTime"),
};

export const lineState = [
  { id: "waiting", type: "integer", description: "Entities in the queue." },
  { id: "started", type: "integer", description: "Entities that have had their turn." },
  { id: "balked", type: "integer", description: "Entities that have balked." },
  { id: "abandoned", type: "integer", description: "Entities that have abandoned." },
  { id: "waitTime", type: "number", description: "How long the last entity to have its turn had waited." },
  { id: "balkedShare", type: "number", description: "1 for an entity that balks; 0 for one that starts or abandons." },
  {
    id: "abandonedShare",
    type: "number",
    description: "1 for an entity that abandons; 0 for one that starts or balks.",
  },
] as const;

const MEASURES = ["waitTime", "balkedShare", "abandonedShare"];

export const lineMarks = { requiredPorts: ["out"], perEntityState: MEASURES, zeroUntilPublished: true };

type LineSpec = Static<ReturnType<typeof closed<typeof lineParams>>>;

export interface LinePlan {
  readonly queueCapacity: ValuePlan | undefined;
  readonly priority: ValuePlan | undefined;
  readonly patience: ValuePlan | undefined;
  /** 1 to balk, and 0 to join. */
  readonly balking: ValuePlan | undefined;
  readonly classes: ClassesPlan;
  readonly needs: NeedsPlan;
}

export function stateOfLine({ classes }: LineSpec): StateSpec[] {
  return [...lineState, ...stateOfClasses(classes, ...MEASURES)];
}

export function lineCanBlock({ queueCapacity }: LineSpec): boolean {
  return queueCapacity !== undefined;
}

export function prepareLine(params: LineSpec, needs: NeedsPlan, setup: ComponentSetup): LinePlan {
  const { queueCapacity, priority, patience, balking } = params;
  const scope = setup.entityScope;
  if (patience !== undefined) requirePort("abandoned", "patience", setup);
  if (balking !== undefined) requirePort("balked", "balking", setup);
  if (needs.preempt && priority === undefined) {
    setup.warn(
      "no-priority",
      "preempt",
      "without a `priority`, its entities rank 0 and pre-empt only those below 0",
      "give it a `priority`",
    );
  }
  return {
    queueCapacity: queueCapacity === undefined ? undefined : prepareAmount(queueCapacity, "queueCapacity", 0, setup),
    priority: priority === undefined ? undefined : setup.number(priority, "priority", scope),
    patience: patience === undefined ? undefined : setup.number(patience, "patience", scope),
    balking: balking === undefined ? undefined : prepareChance(balking, setup),
    classes: prepareClasses(params.classes, setup),
    needs,
  };
}

const balkingChance: Distribution = {
  ...distributions.bernoulli,
  domainError: (args) =>
    args[0] >= 0 && args[0] <= 1 ? undefined : `the chance of balking must lie between 0 and 1, and is ${args[0]}`,
};

function prepareChance(chance: ScalarValue, setup: ComponentSetup): ValuePlan {
  if (typeof chance === "number" && (chance < 0 || chance > 1)) {
    setup.error("invalid-amount", "balking", `a chance lies between 0 and 1, and this is ${chance}`);
  }
  const operands = [setup.number(chance, "balking", setup.entityScope) as ScalarPlan];
  return { kind: "distribution", distribution: balkingChance, operands };
}

function requirePort(port: string, param: string, setup: ComponentSetup): void {
  if (setup.outgoing(port).length > 0) return;
  const message = `\`${setup.id}\` has \`${param}\`, but \`${setup.id}.${port}\` is not connected`;
  setup.error("unconnected-port", param, message, "connect it to a sink, or to wherever those entities go");
}
