import { closed } from "../../../document/schema.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { Line } from "../waiting/line.ts";
import {
  type LinePlan,
  lineCanBlock,
  lineMarks,
  lineParams,
  linePorts,
  lineState,
  prepareLine,
  stateOfLine,
} from "../waiting/line-plan.ts";
import type { Claim } from "./claim.ts";
import { Holdings } from "./holdings.ts";
import { needsParams, prepareNeeds } from "./needs.ts";

export const seize = defineComponent(
  {
    name: "seize",
    label: "Seize",
    category: "Resources",
    description: "A queue for resources. An entity leaves with its units, and holds them until it passes a release.",
    ports: [...linePorts],
    params: closed({ ...needsParams, ...lineParams }),
    state: [...lineState],
    emits: [],
    metadata: {
      osdl: {
        shape: "queue",
        suggestedOutputs: { waitTime: ["summary"], waiting: ["summary", "timeseries"] },
        ...lineMarks,
      },
    },
  },
  {
    state: (params) => stateOfLine(params),
    canBlock: (params) => lineCanBlock(params),
    prepare(params, setup) {
      const line = prepareLine(params, prepareNeeds(params, setup), setup);
      return (context) => new Seize(context, line, context.kernel.shared(Holdings));
    },
  },
);

class Seize extends Line {
  constructor(
    context: ComponentContext,
    plan: LinePlan,
    private readonly holdings: Holdings,
  ) {
    super(context, plan);
  }

  protected begin(claim: Claim): void {
    this.outbox.send(this.out, claim.entity);
    this.holdings.add(claim);
  }
}
