import type { Activity } from "./activity.ts";
import { type Entities, type Entity, NO_ENTITY, refuseForeignEntity } from "./entities.ts";
import type { Escrow } from "./escrow.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import type { Input, Output } from "./ports.ts";
import type { Entry, Present } from "./present.ts";

/**
 * A connection between entity ports in one run, with the transfer of the entity that it carries and that transfer's
 * place on the calendar. Most carry one entity at a time; for each further one, the escrow lends a twin.
 */
export class Route implements Output, Entry {
  next: Entry | undefined = undefined;
  isCancelled = false;
  /** @internal `NO_ENTITY` while it carries none. */
  entity: Entity = NO_ENTITY;
  /** @internal */
  isBlocked = false;
  /** @internal The transfer's place among those sent to the same port. */
  order = 0;
  private id = 0;
  /** @internal Its neighbours among those blocked at that port. */
  older: Route | undefined = undefined;
  /** @internal */
  newer: Route | undefined = undefined;
  readonly sender: Party;
  readonly receiver: Party;
  readonly input: Input;
  readonly plan: RoutePlan;
  private readonly present: Present;
  private readonly entities: Entities;
  private readonly events: EventStream;
  private readonly activity: Activity;
  private readonly escrow: Escrow;
  private readonly isTwin: boolean;

  constructor(ends: Pick<Route, "plan" | "sender" | "receiver" | "input">, escrow: Escrow, isTwin: boolean) {
    this.sender = ends.sender;
    this.receiver = ends.receiver;
    this.input = ends.input;
    this.plan = ends.plan;
    this.present = escrow.present;
    this.entities = escrow.entities;
    this.events = escrow.events;
    this.activity = escrow.activity;
    this.escrow = escrow;
    this.isTwin = isTwin;
  }

  send(entity: Entity): number {
    if (this.entity !== NO_ENTITY) return this.escrow.lendTwin(this, entity).send(entity);
    const { sender, input, present } = this;
    const { holders } = this.entities;
    if (holders[entity] !== sender.index) refuseForeignEntity("send");
    holders[entity] = this.receiver.index;
    const id = (sender.lastTransfer + 1) | 0;
    sender.lastTransfer = id;
    this.id = id;
    this.entity = entity;
    this.order = input.sent++;
    if (input.isClosed === true && present.first === undefined && this.skipsDelivery()) input.block(this);
    else present.push(this);
    return id;
  }

  dispatch(present: Present): Route {
    present.remove(this);
    return this;
  }

  /** @internal Offers the entity to the receiver, for the first time or again. */
  offer(): void {
    const { entity, id } = this;
    // The receiver may dispose of the entity, so its name is read first.
    const name = this.events.isActive === true ? this.entities.nameOf(entity) : undefined;
    const isAccepted = this.input.isClosed === false && this.receiver.accepts(entity, this.plan);
    if (!isAccepted) {
      this.refuse(name);
      return;
    }
    if (name !== undefined) this.announceMove(name);
    this.entity = NO_ENTITY;
    if (this.isTwin) this.escrow.returnTwin(this);
    const wasBlocked = this.isBlocked === true;
    const isAnotherBlocked = wasBlocked && this.input.unblock(this);
    this.sender.delivered(id, wasBlocked, this.plan);
    if (isAnotherBlocked) this.input.reportReady();
  }

  /** @internal Ends a transfer that was cancelled. */
  discard(): void {
    this.entity = NO_ENTITY;
    this.isCancelled = false;
    if (this.isTwin) this.escrow.returnTwin(this);
  }

  /**
   * A delivery to a closed port, with nothing before it, is sure to be blocked. If the sender has no use for the news
   * and nothing is to be done between dispatches, it need not be made.
   */
  private skipsDelivery(): boolean {
    if (this.activity.needsAttention || this.sender.hearsOfBlocks) return false;
    this.activity.skippedSteps++;
    return true;
  }

  private refuse(name: string | undefined): void {
    if (this.entities.holders[this.entity] !== this.receiver.index) {
      throw new Error("cannot block an entity after sending or disposing of it");
    }
    if (name !== undefined) this.events.flush();
    if (this.isBlocked === true) return;
    this.input.block(this);
    this.sender.blocked(this.id, this.plan);
  }

  private announceMove(entityId: string): void {
    const { sender, receiver, events } = this;
    events.flush();
    events.emit("entity.moved", receiver.id, { entityId, from: sender.id, to: receiver.id });
  }
}
