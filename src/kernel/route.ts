import { type Activity, callbackCode, RECEIVE } from "./activity.ts";
import type { Component } from "./component.ts";
import { type Entities, type Entity, NO_ENTITY } from "./entities.ts";
import type { Escrow } from "./escrow.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import type { Input } from "./ports.ts";
import { DELIVERY, type Entry, type Present } from "./present.ts";

export type Receive = NonNullable<Component["receive"]>;

const WILLING = { receive: (): boolean => true };

/**
 * A connection between entity ports in one run, with the transfer of the entity that it carries and that transfer's
 * place on the calendar. Most carry one entity at a time; for each further one, the escrow lends a twin.
 * It is an `Entry`, though the published types hide that.
 */
export class Route {
  /** @internal */
  next: Entry | undefined = undefined;
  /** @internal */
  readonly kind = DELIVERY;
  /** @internal `NO_ENTITY` while it carries none. */
  entity: Entity = NO_ENTITY;
  private id = 0;
  /** @internal The transfer's place among those sent to the same port. */
  order = 0;
  /** @internal Its neighbours among those blocked at that port. */
  older: Route | undefined = undefined;
  /** @internal */
  newer: Route | undefined = undefined;
  /** What an offer needs of the receiver is kept here, since each pointer followed on the way to it costs time. */
  private target: Component = WILLING;
  private receive: Receive = WILLING.receive;
  private readonly receiving: number;
  private readonly from: number;
  private readonly to: number;
  private readonly isTwin: boolean;
  /** @internal */
  readonly sender: Party;
  /** @internal */
  readonly input: Input;
  /** @internal */
  readonly plan: RoutePlan;
  private readonly present: Present;
  private readonly entities: Entities;
  private readonly activity: Activity;
  private readonly escrow: Escrow;
  /** @internal */
  isCancelled: boolean;

  /** @internal */
  constructor({ plan, sender, input }: Pick<Route, "plan" | "sender" | "input">, escrow: Escrow, isTwin: boolean) {
    this.receiving = callbackCode(plan.to, RECEIVE);
    this.from = plan.from;
    this.to = plan.to;
    this.isTwin = isTwin;
    this.sender = sender;
    this.input = input;
    this.plan = plan;
    this.present = escrow.present;
    this.entities = escrow.entities;
    this.activity = escrow.activity;
    this.escrow = escrow;
    this.isCancelled = false;
  }

  /**
   * Puts an entity in escrow, to be offered to the receiver at the present time. Returns the transfer's id.
   * @inline
   */
  send(entity: Entity): number {
    if (this.entity !== NO_ENTITY) return this.escrow.sendOnTwin(this, entity);
    const id = this.load(entity);
    // A delivery to a closed port is sure to be blocked. If the sender has no use for the news, it need not be made.
    if (this.input.isClosed === true && this.isNext && !this.sender.hearsOfBlocks) {
      this.activity.steps++;
      this.input.block(this);
    } else this.present.push(this);
    return id;
  }

  /**
   * As `send` and then `freed.reportReady()`, for a `timerFired` that has nothing left to do but take further steps. If
   * nothing else could come first, it makes the delivery at once, so `blocked` may be called before it returns. True means
   * that the receiver has accepted: no `delivered` follows, and the caller does what that would.
   * @inline
   */
  sendLast(entity: Entity, freed?: Input): boolean {
    if (!this.isNext) return this.sendInLine(entity, freed);
    if (this.entity !== NO_ENTITY) return this.sendInLine(entity, freed);
    this.load(entity);
    if (freed !== undefined) freed.reportReady();
    this.activity.steps++;
    if (this.offer() === false) return false;
    this.vacate();
    this.sender.standInForDelivered();
    return true;
  }

  /** @internal Has offers go to a component, through what `wrap` makes of its `receive` if that is given. */
  bindTo(target: Component, wrap?: (receive: Receive) => Receive): void {
    const receive = target.receive ?? WILLING.receive;
    this.target = target;
    this.receive = wrap ? wrap(receive.bind(target)) : receive;
  }

  /** @internal */
  bindLike(route: Route): void {
    this.target = route.target;
    this.receive = route.receive;
  }

  /** @internal Offers the entity to the receiver for the first time. @inline */
  dispatch(present: Present): void {
    present.remove(this);
    if (this.offer() === true) this.conclude(false);
  }

  /** @internal Offers the entity again. @inline */
  redeliver(): void {
    this.settle(this.isAccepted());
  }

  /** @internal Has a failure from now on put down to the receiver. Returns the entity on offer. @inline */
  beginOffer(): Entity {
    this.activity.callback = this.receiving;
    return this.entity;
  }

  /** @internal Acts on the answer to a redelivery. @inline */
  settle(isAccepted: boolean): void {
    if (!isAccepted) {
      this.confirmRefusal();
      return;
    }
    const isAnotherBlocked = this.input.unblock(this);
    this.conclude(true);
    if (isAnotherBlocked === true) this.input.reportReady();
  }

  /** @internal Ends a transfer that was cancelled. */
  discard(): void {
    this.isCancelled = false;
    this.vacate();
  }

  /** Whether an entry made now would be dispatched next, with nothing done before it. @inline */
  private get isNext(): boolean {
    return this.present.first === undefined && this.activity.mayGoOn;
  }

  private sendInLine(entity: Entity, freed: Input | undefined): false {
    this.send(entity);
    if (freed !== undefined) freed.reportReady();
    return false;
  }

  /** Starts a transfer, and returns its id. @inline */
  private load(entity: Entity): number {
    const { sender } = this;
    this.entities.reassign(entity, this.from, this.to, "send");
    const id = (sender.lastTransfer + 1) | 0;
    sender.lastTransfer = id;
    this.id = id;
    this.entity = entity;
    this.order = this.input.sent++;
    return id;
  }

  /** Makes the first offer, and blocks the transfer unless it is accepted. @inline */
  private offer(): boolean {
    if (this.input.isClosed === true) return this.block();
    if (this.isAccepted()) return true;
    this.confirmRefusal();
    return this.block();
  }

  /** @inline */
  private isAccepted(): boolean {
    const entity = this.beginOffer();
    return Reflect.apply(this.receive, this.target, [entity, this.plan]) !== false;
  }

  /** @inline */
  private conclude(wasBlocked: boolean): void {
    this.vacate();
    this.sender.delivered(this.id, wasBlocked, this.plan);
  }

  /** @inline */
  private vacate(): void {
    this.entity = NO_ENTITY;
    if (this.isTwin === true) this.escrow.returnTwin(this);
  }

  /** @inline */
  private block(): false {
    this.input.block(this);
    this.sender.blocked(this.id, this.plan);
    return false;
  }

  /** A receiver that blocks must have left the entity alone. Its events then go out. */
  private confirmRefusal(): void {
    if (this.entities.holderOf(this.entity) !== this.to) {
      throw new Error("cannot block an entity after sending or disposing of it");
    }
    if (this.escrow.events.isActive) this.escrow.events.flush();
  }
}
