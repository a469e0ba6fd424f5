import { closed, ref } from "../../../document/schema.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Value } from "../../../kernel/value.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { entrance, exit } from "../../common/ports.ts";
import { Holdings } from "./holdings.ts";
import { type Continuation, interruptionParam, Task } from "./task.ts";

export const delay = defineComponent(
  {
    name: "delay",
    label: "Activity",
    category: "Resources",
    description:
      "Keeps each entity for a time, working with whatever it has seized. Here those units can be taken from it, and the time stands still until it has them back.",
    ports: [entrance, exit],
    params: closed({
      duration: ref("numericValue", { description: "How long the work takes. A negative time counts as 0." }),
      afterInterruption: interruptionParam,
    }),
    state: [{ id: "inside", type: "integer", description: "Entities here, with any that are interrupted or blocked." }],
    emits: [],
    metadata: { osdl: { shape: "delay", requiredPorts: ["out"], zeroUntilPublished: true } },
  },
  {
    prepare(params, setup) {
      const duration = setup.number(params.duration, "duration", setup.entityScope);
      return (context) => new Delay(context, context.value(duration), params.afterInterruption ?? "resume");
    },
  },
);

class Delay implements Component {
  private readonly out: Output;
  private readonly inside: StateCell;
  private readonly holdings: Holdings;

  constructor(
    private readonly context: ComponentContext,
    private readonly duration: Value,
    private readonly continuation: Continuation,
  ) {
    this.out = context.output("out");
    this.inside = context.state("inside");
    this.holdings = context.kernel.shared(Holdings);
  }

  start(): void {
    this.inside.publish(0);
  }

  receive(entity: Entity): boolean {
    const task = new Task(this.context, this.duration, this.continuation);
    task.begin(entity, entity);
    for (const claim of this.holdings.of(entity)) {
      const { allocator, needs } = claim.line;
      claim.task = task;
      // Whatever was waiting to take these units away now can.
      if (allocator.hasPreemption || needs.pools.some((pool) => pool.mayShed)) allocator.settleLater();
    }
    this.inside.publish(this.inside.value + 1);
    return true;
  }

  timerFired(entity: Entity): void {
    for (const claim of this.holdings.of(entity)) claim.task = undefined;
    this.out.send(entity);
  }

  delivered(): void {
    this.inside.publish(this.inside.value - 1);
  }
}
