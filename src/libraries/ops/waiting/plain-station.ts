import type { Activity } from "../../../kernel/activity.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entities, Entity } from "../../../kernel/entities.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Output } from "../../../kernel/ports.ts";
import { Ring } from "../../../kernel/ring.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import type { ClassesPlan } from "../entities/measure.ts";
import { Instant } from "../flow/instant.ts";
import { type Departure, type Keeper, Outbox } from "../flow/outbox.ts";
import { Occupancy, type Units, wholeUnits } from "../resources/occupancy.ts";
import { Headcount } from "./headcount.ts";
import { Outcomes } from "./outcomes.ts";
import { warnOfUnmetDemand } from "./standstill.ts";

/**
 * The commonest station: its own servers, and everybody waits in order of arrival for as long as it takes. It does just
 * what a `Station` would, without claims, pools or an allocator, in about half the time.
 */
export class PlainStation implements Component, Keeper, Units {
  capacity = 0;
  busy = 0;
  readonly down = 0;
  private hasHadServers = false;
  /** Whether the number of servers has changed at this instant. Nothing starts until the instant is quiet. */
  private isUnsettled = false;
  private readonly queue = new Ring();
  private readonly entities: Entities;
  private readonly activity: Activity;
  private readonly servers: Value;
  private readonly serviceTime: Value;
  private readonly out: Output;
  private readonly outbox: Outbox;
  private readonly waiting: StateCell;
  private readonly occupancy: Occupancy;
  private readonly outcomes: Outcomes;
  private readonly headcount: Headcount;

  constructor(
    private readonly context: ComponentContext,
    servers: ValuePlan,
    serviceTime: ValuePlan,
    classes: ClassesPlan,
  ) {
    this.entities = context.entities;
    this.activity = context.kernel.activity;
    this.servers = context.value(servers);
    this.serviceTime = context.value(serviceTime);
    this.out = context.output("out");
    this.outbox = new Outbox(context, this);
    this.occupancy = new Occupancy(context, this);
    this.waiting = context.state("waiting");
    this.outcomes = new Outcomes(context, classes);
    this.headcount = new Headcount(context, this);
    context.watch(servers, () => this.resize());
  }

  get free(): number {
    return this.capacity - this.busy;
  }

  get queuing(): number {
    return this.queue.length;
  }

  get holding(): number {
    return this.busy;
  }

  start(): void {
    this.outcomes.start();
    this.waiting.publish(0);
    this.readCapacity();
    this.occupancy.start();
    this.headcount.start();
  }

  receive(entity: Entity): boolean {
    const { queue } = this;
    if (this.busy < this.capacity && queue.isEmpty && this.isUnsettled === false) this.serve(entity, 0);
    else {
      this.entities.markEntry(entity);
      queue.push(entity);
      this.waiting.publish(queue.length);
      this.headcount.changed();
    }
    return true;
  }

  timerFired(entity: Entity): void {
    this.headcount.completed();
    this.outbox.escort(this.out, entity, 0);
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    this.outbox.delivered(transfer, wasBlocked, route);
  }

  blocked(transfer: number): void {
    this.outbox.blocked(transfer);
  }

  stalled(departure: Departure): void {
    this.headcount.stalled(departure);
  }

  left(departure: Departure): void {
    this.headcount.left(departure);
    this.busy--;
    this.occupancy.changed();
    this.headcount.changed();
    if (this.isUnsettled === false && this.canCallNext) this.callNext();
  }

  finish(): void {
    if (this.hasHadServers || this.queue.isEmpty) return;
    const { context, queue } = this;
    warnOfUnmetDemand(context, queue.first, this.entities.enteredAt(queue.first), 1, { id: context.id, peak: 0 });
  }

  /** @inline */
  private get canCallNext(): boolean {
    return this.busy < this.capacity && !this.queue.isEmpty;
  }

  private callNext(): void {
    const { activity, context, queue } = this;
    const { callback } = activity;
    const entity = queue.shift();
    activity.blame(context.index);
    this.waiting.publish(queue.length);
    this.serve(entity, context.now - this.entities.enteredAt(entity));
    activity.callback = callback;
  }

  private serve(entity: Entity, wait: number): void {
    this.busy++;
    this.occupancy.changed();
    this.outcomes.started(entity, wait);
    this.context.timers.after(this.serviceTime.sampleDuration(entity), entity);
    this.headcount.changed();
  }

  private readCapacity(): void {
    this.capacity = wholeUnits(this.servers.sample());
    this.hasHadServers ||= this.capacity > 0;
  }

  private resize(): void {
    const { capacity, context } = this;
    this.readCapacity();
    if (this.capacity === capacity) return;
    this.occupancy.resized();
    if (this.isUnsettled) return;
    this.isUnsettled = true;
    context.kernel.shared(Instant).whenQuiet(context.index, () => {
      while (this.canCallNext) this.callNext();
      this.isUnsettled = false;
    });
  }
}
