import { closed, ref, Type } from "../../../document/schema.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { exit } from "../../common/ports.ts";
import { type Assigner, assignmentsParam, attributesAssigned, prepareAssignments } from "../entities/assignments.ts";
import { Instant } from "../flow/instant.ts";
import { type Departure, type Keeper, Outbox } from "../flow/outbox.ts";
import { checkedAmount, prepareAmount } from "../params.ts";
import { ORIGIN, Origins } from "./origins.ts";
import type { Schedule } from "./schedules.ts";
import { prepareSchedule, type ScheduleFactory, timingParams } from "./timing.ts";

export const source = defineComponent(
  {
    name: "source",
    label: "Arrivals",
    category: "Operations",
    description:
      "Makes entities: after gaps, at a rate that may vary, or to a timetable. An arrival that finds no room is lost, and the next comes regardless.",
    ports: [
      exit,
      { id: "lost", direction: "out", description: "If connected, lost arrivals go here instead of vanishing." },
    ],
    params: closed({
      ...timingParams,
      batchSize: Type.Optional(ref("numericValue", { default: 1, description: "How many entities come at a time." })),
      limit: Type.Optional(ref("scalarValue", { description: "How many entities to make; by default, no end." })),
      attributes: Type.Optional(assignmentsParam("The attributes of each entity, assigned in the order written.")),
      entityType: Type.Optional(Type.String({ description: "The type of its entities; by default, its own id." })),
    }),
    state: [
      { id: "count", type: "integer", description: "Entities made." },
      { id: "inside", type: "integer", description: "Those that are still in the model." },
      { id: "lost", type: "integer", description: "Those that found no room." },
      { id: "lostShare", type: "number", description: "1 for an entity that found no room, else 0." },
    ],
    emits: [
      { event: "entity.created", description: "For each arrival." },
      { event: "entity.disposed", description: "For each lost arrival, unless `lost` is connected." },
    ],
    metadata: {
      osdl: {
        shape: "source",
        starterParams: { rate: 1 },
        suggestedOutputs: {},
        requiredPorts: ["out"],
        perEntityState: ["lostShare"],
        zeroUntilPublished: true,
      },
    },
  },
  {
    attributes: ({ attributes }) => [ORIGIN, ...attributesAssigned(attributes)],
    prepare(params, setup) {
      const plan: SourcePlan = {
        createSchedule: prepareSchedule(params, setup),
        createAssigner: params.attributes && prepareAssignments(params.attributes, "attributes", setup),
        batchSize: params.batchSize === undefined ? undefined : prepareAmount(params.batchSize, "batchSize", 0, setup),
        limit: params.limit === undefined ? undefined : prepareAmount(params.limit, "limit", 0, setup),
        entityType: params.entityType ?? setup.id,
      };
      const receiver = setup.outgoing("out").at(0)?.to;
      const hasRoom = receiver && !receiver.canBlock && PLACES_TO_STAY.includes(receiver.spec.type);
      return hasRoom ? (context) => new Source(context, plan) : (context) => new LosingSource(context, plan);
    },
  },
);

/** These take whoever comes, unless they say that they can block. A step is only as open as what lies beyond it. */
const PLACES_TO_STAY = ["ops.station", "ops.seize", "ops.gate", "ops.delay", "ops.sink"];

interface SourcePlan {
  readonly createSchedule: ScheduleFactory;
  readonly createAssigner: ((context: ComponentContext) => Assigner) | undefined;
  readonly batchSize: ValuePlan | undefined;
  readonly limit: ValuePlan | undefined;
  readonly entityType: string;
}

/** A source whose arrivals always find room, and which need not hear what became of them. */
class Source implements Component {
  private readonly schedule: Schedule;
  private readonly assignTo: Assigner | undefined;
  private readonly batchSize: Value | undefined;
  protected readonly out: Output;
  private readonly origins: Origins;
  private readonly count: StateCell;
  private readonly inside: StateCell;
  protected readonly lost: StateCell;
  protected readonly lostShare: StateCell;
  private made = 0;
  private limit = Number.POSITIVE_INFINITY;

  constructor(
    protected readonly context: ComponentContext,
    private readonly plan: SourcePlan,
  ) {
    this.schedule = plan.createSchedule(context);
    this.assignTo = plan.createAssigner?.(context);
    this.batchSize = plan.batchSize && context.independentValue(plan.batchSize, "batchSize");
    this.out = context.output("out");
    this.origins = context.kernel.shared(Origins);
    this.count = context.state("count");
    this.inside = context.state("inside");
    this.lost = context.state("lost");
    this.lostShare = context.state("lostShare");
    context.hook({ afterStart: () => this.begin() });
  }

  start(): void {
    for (const cell of [this.count, this.inside, this.lost]) cell.publish(0);
  }

  timerFired(): void {
    const { schedule } = this;
    if (schedule.isArrival() === true) {
      if (this.batchSize === undefined) this.arrive();
      else this.arriveTogether(this.batchSize);
    }
    if (this.made < this.limit) schedule.advance();
    else schedule.stop?.();
  }

  protected send(entity: Entity): void {
    this.out.send(entity);
    this.lostShare.publish(0);
  }

  private begin(): void {
    const { limit } = this.plan;
    if (limit) this.limit = checkedAmount(this.context.value(limit).sample(), "the limit", 0);
    if (this.limit > 0) this.schedule.begin();
  }

  private arriveTogether(batchSize: Value): void {
    const size = checkedAmount(batchSize.sample(), "the size of a batch", 0);
    for (let left = Math.min(size, this.limit - this.made); left > 0; left--) this.arrive();
  }

  private arrive(): void {
    const entity = this.context.createEntity(this.plan.entityType);
    this.count.publish(++this.made);
    this.origins.countIn(entity, this.inside);
    if (this.assignTo !== undefined) this.assignTo(entity);
    this.send(entity);
  }
}

class LosingSource extends Source implements Keeper {
  private readonly diversion = this.context.outputs("lost").at(0);
  private readonly outbox = new Outbox(this.context, this);

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    this.outbox.delivered(transfer, wasBlocked, route);
  }

  blocked(transfer: number): void {
    this.outbox.blocked(transfer);
  }

  left(): void {
    this.lostShare.publish(0);
  }

  stalled(departure: Departure): void {
    this.context.kernel.shared(Instant).lastOfAll(this.context.index, () => this.loseIfBlocked(departure));
  }

  protected override send(entity: Entity): void {
    this.outbox.escort(this.out, entity, 0);
  }

  private loseIfBlocked(departure: Departure): void {
    if (!departure.blockedIn) return;
    this.outbox.recall(departure, departure.blockedIn);
    this.lost.publish(this.lost.value + 1);
    this.lostShare.publish(1);
    if (this.diversion) this.outbox.send(this.diversion, departure.entity);
    else this.context.disposeEntity(departure.entity);
  }
}
