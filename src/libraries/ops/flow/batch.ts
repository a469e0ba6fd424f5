import { closed, ref, Type } from "../../../document/schema.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { Input, Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";
import { NO_TIMER, type Timer } from "../../../kernel/timers.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { entrance, exit } from "../../common/ports.ts";
import { Facts } from "../entities/facts.ts";
import { checkedAmount, prepareAmount } from "../params.ts";
import { Instant } from "./instant.ts";

export const batch = defineComponent(
  {
    name: "batch",
    label: "Batch",
    category: "Flow",
    description:
      "Gathers entities into one that carries them, with the attributes and age of its first member. While a finished batch is blocked, it takes no more entities.",
    ports: [entrance, exit],
    params: closed({
      size: ref("numericValue", { description: "How many make a batch. Worked out for its first member." }),
      maxWait: Type.Optional(
        ref("numericValue", { description: "How long after its first member came a batch leaves unfilled." }),
      ),
      by: Type.Optional(
        ref("expressionString", { description: "If given, only entities with the same value of this go together." }),
      ),
      entityType: Type.Optional(Type.String({ description: "The type of the batches; by default, its own id." })),
    }),
    state: [
      { id: "waiting", type: "integer", description: "Entities in unfinished batches." },
      { id: "count", type: "integer", description: "Batches made." },
      { id: "size", type: "integer", description: "The members of the last batch made." },
    ],
    emits: [{ event: "entity.created", description: "For each batch." }],
    metadata: {
      osdl: {
        shape: "queue",
        starterParams: { size: 5 },
        wholeParams: ["size"],
        requiredPorts: ["out"],
        perEntityState: ["size"],
        zeroUntilPublished: true,
      },
    },
  },
  {
    prepare({ size, maxWait, by, entityType }, setup) {
      const scope = setup.entityScope;
      const plan: BatchPlan = {
        size: prepareAmount(size, "size", 1, setup, scope),
        maxWait: maxWait === undefined ? undefined : setup.number(maxWait, "maxWait", scope),
        key: setup.expression(by ?? "0", "by", scope),
        entityType: entityType ?? setup.id,
      };
      return (context) => new Batcher(context, plan);
    },
  },
);

interface BatchPlan {
  readonly size: ValuePlan;
  readonly maxWait: ValuePlan | undefined;
  readonly key: ValuePlan;
  readonly entityType: string;
}

interface Gathering {
  readonly key: number;
  readonly size: number;
  readonly members: Entity[];
  readonly timer: Timer;
}

/** The members of a run's batches. They stay with the component that gathered them, and leave the model with the batch. */
export class Batches {
  private readonly contents = new Map<Entity, { readonly members: Entity[]; readonly maker: ComponentContext }>();

  constructor({ entities }: Kernel) {
    entities.onDisposal((batch) => {
      const maker = this.contents.get(batch)?.maker;
      if (maker) for (const member of this.open(batch) ?? []) maker.disposeEntity(member);
    });
  }

  fill(batch: Entity, members: Entity[], maker: ComponentContext): void {
    this.contents.set(batch, { members, maker });
  }

  /** Empties an entity and returns its members, if it is a batch. */
  open(batch: Entity): Entity[] | undefined {
    const members = this.contents.get(batch)?.members;
    this.contents.delete(batch);
    return members;
  }
}

class Batcher implements Component {
  private readonly in: Input;
  private readonly out: Output;
  private readonly size: Value;
  private readonly maxWait: Value | undefined;
  private readonly key: Value;
  private readonly waiting: StateCell;
  private readonly count: StateCell;
  private readonly lastSize: StateCell;
  private readonly batches: Batches;
  private readonly facts: Facts;
  private readonly byKey = new Map<number, Gathering>();
  private readonly byFirstMember = new Map<Entity, Gathering>();
  /** Batches that are made and not yet accepted. */
  private leaving = 0;

  constructor(
    private readonly context: ComponentContext,
    private readonly plan: BatchPlan,
  ) {
    this.in = context.input("in");
    this.out = context.output("out");
    this.size = context.value(plan.size);
    this.maxWait = plan.maxWait && context.independentValue(plan.maxWait, "maxWait");
    this.key = context.value(plan.key);
    this.waiting = context.state("waiting");
    this.count = context.state("count");
    this.lastSize = context.state("size");
    this.batches = context.kernel.shared(Batches);
    this.facts = context.kernel.shared(Facts);
  }

  start(): void {
    this.waiting.publish(0);
    this.count.publish(0);
  }

  receive(entity: Entity): boolean {
    if (this.leaving > 0 || this.in.wouldOvertake(entity)) return false;
    const key = this.key.sample(entity);
    const gathering = this.byKey.get(key) ?? this.begin(key, entity);
    this.waiting.publish(this.waiting.value + 1);
    if (gathering.members.push(entity) === gathering.size) this.close(gathering);
    return true;
  }

  /** Whoever comes at the very deadline still joins. */
  timerFired(firstMember: Entity): void {
    const gathering = this.byFirstMember.get(firstMember);
    this.context.kernel.shared(Instant).lastOfAll(this.context.index, () => {
      if (gathering && this.byKey.get(gathering.key) === gathering) this.close(gathering);
    });
  }

  delivered(): void {
    if (--this.leaving === 0) this.in.reportReady();
  }

  private begin(key: number, first: Entity): Gathering {
    const size = checkedAmount(this.size.sample(first), "the size of a batch", 1);
    const timer = this.maxWait ? this.context.timers.after(this.maxWait.sampleDuration(first), first) : NO_TIMER;
    const gathering = { key, size, members: [], timer };
    this.byKey.set(key, gathering);
    this.byFirstMember.set(first, gathering);
    return gathering;
  }

  private close({ key, members, timer }: Gathering): void {
    const { context } = this;
    this.byKey.delete(key);
    this.byFirstMember.delete(members[0]);
    context.timers.cancel(timer);
    const carrier = context.createEntity(this.plan.entityType);
    this.facts.inherit(carrier, members[0], members.length);
    this.batches.fill(carrier, members, context);
    this.waiting.publish(this.waiting.value - members.length);
    this.count.publish(this.count.value + 1);
    this.lastSize.publish(members.length);
    this.leaving++;
    this.out.send(carrier);
  }
}
