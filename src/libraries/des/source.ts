import { closed, ref, Type } from "../../document/schema.ts";
import type { Component } from "../../kernel/component.ts";
import type { ComponentContext } from "../../kernel/context.ts";
import type { Output } from "../../kernel/ports.ts";
import type { StateCell } from "../../kernel/state.ts";
import type { Value } from "../../kernel/value.ts";
import { defineComponent } from "../../prepare/library.ts";
import { exit } from "../common/ports.ts";

export const source = defineComponent(
  {
    name: "source",
    label: "Source",
    category: "Process",
    description:
      "Makes entities one at a time. The first comes one gap after the start. While the next component blocks an entity, arrivals pause.",
    ports: [exit],
    params: closed({
      interarrival: ref("numericValue", { description: "The gap before each arrival. A negative one counts as 0." }),
      entityType: Type.Optional(Type.String({ description: "The type of its entities; by default, its own id." })),
      limit: Type.Optional(Type.Integer({ minimum: 1, description: "How many entities to make; by default, no end." })),
    }),
    state: [
      { id: "count", type: "integer", description: "Entities made." },
      { id: "held", type: "integer", description: "1 while its latest entity is blocked, else 0." },
    ],
    emits: [{ event: "entity.created", description: "For each arrival." }],
    metadata: {
      osdl: {
        shape: "source",
        starterParams: { interarrival: { dist: "exponential", rate: 1 } },
        suggestedOutputs: {},
        requiredPorts: ["out"],
        zeroUntilPublished: true,
      },
    },
  },
  {
    prepare({ interarrival, entityType, limit = Number.POSITIVE_INFINITY }, setup) {
      const gap = setup.number(interarrival, "interarrival");
      return (context) => new Source(context, context.value(gap), entityType ?? context.id, limit);
    },
  },
);

class Source implements Component {
  private readonly out: Output;
  private readonly count: StateCell;
  private readonly held: StateCell;
  private made = 0;

  constructor(
    private readonly context: ComponentContext,
    private readonly interarrival: Value,
    private readonly entityType: string,
    private readonly limit: number,
  ) {
    this.out = context.output("out");
    this.count = context.state("count");
    this.held = context.state("held");
  }

  start(): void {
    this.count.publish(0);
    this.delivered();
  }

  timerFired(): void {
    this.count.publish(++this.made);
    this.out.send(this.context.createEntity(this.entityType));
  }

  delivered(): void {
    this.held.publish(0);
    if (this.made < this.limit) this.context.timers.after(this.interarrival.sampleDuration());
  }

  blocked(): void {
    this.held.publish(1);
  }
}
