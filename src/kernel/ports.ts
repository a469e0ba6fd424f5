import { type Entities, type Entity, refuseForeignEntity } from "./entities.ts";
import type { Escrow } from "./escrow.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import { DELIVERY, type Present, REDELIVERY } from "./present.ts";
import { IDLE, NO_TRANSFER, PENDING, Transfer } from "./transfer.ts";

/** Where a component sends entities. */
export interface Output {
  /** Puts an entity in escrow, to be offered to the receiver at the present time. Returns the transfer's id. */
  send(entity: Entity): number;
}

/** A connection between entity ports, in one run. */
export class Route implements Output {
  /** @internal */
  readonly index: number;
  private readonly events: EventStream;
  private readonly entities: Entities;
  private readonly present: Present;
  /** @internal Most routes carry one entity at a time, and need no other transfer than this, which has their index. */
  readonly usual: Transfer;

  constructor(
    readonly plan: RoutePlan,
    readonly sender: Party,
    readonly receiver: Party,
    readonly input: Input,
    /** @internal */
    readonly escrow: Escrow,
  ) {
    this.index = plan.index;
    this.events = escrow.events;
    this.entities = escrow.entities;
    this.present = escrow.present;
    this.usual = new Transfer(this, plan.index);
  }

  send(entity: Entity): number {
    const { sender } = this;
    const { holders } = this.entities;
    if (holders[entity] !== sender.index) refuseForeignEntity("send");
    holders[entity] = this.receiver.index;
    const transfer = this.usual.state === IDLE ? this.usual : this.escrow.borrowTransfer(this, entity);
    const id = (sender.lastTransfer + 1) | 0;
    sender.lastTransfer = id;
    transfer.state = PENDING;
    transfer.id = id;
    transfer.entity = entity;
    transfer.order = this.input.sent++;
    this.present.push((transfer.index << 2) | DELIVERY);
    return id;
  }

  /** @internal Returns whether the receiver accepts. */
  offer(entity: Entity): boolean {
    // The receiver may dispose of the entity, so its name is read first.
    const name = this.events.isActive === true ? this.entities.nameOf(entity) : undefined;
    const isAccepted = this.receiver.accepts(entity, this.plan);
    if (name !== undefined || !isAccepted) this.concludeOffer(entity, name, isAccepted);
    return isAccepted;
  }

  private concludeOffer(entity: Entity, entityId: string | undefined, isAccepted: boolean): void {
    const { sender, receiver, events } = this;
    if (!isAccepted && this.entities.holders[entity] !== receiver.index) {
      throw new Error("cannot block an entity after sending or disposing of it");
    }
    if (entityId === undefined) return;
    events.flush();
    if (isAccepted) events.emit("entity.moved", receiver.id, { entityId, from: sender.id, to: receiver.id });
  }
}

/** An entity port with no connection. */
export class DeadEnd implements Output {
  constructor(private readonly name: string) {}

  send(): never {
    throw new Error(`${this.name} has no route to carry an entity`);
  }
}

/** An entity port that receives, with the transfers blocked at it in the order that they were sent. */
export class Input {
  /** While true, every offer is blocked without asking the component. It spares a busy component a callback. */
  isClosed = false;
  /** @internal */
  oldestBlocked = NO_TRANSFER;
  /** @internal */
  sent = 0;
  private newestBlocked = NO_TRANSFER;

  constructor(
    private readonly index: number,
    private readonly present: Present,
    private readonly transfers: readonly Transfer[],
  ) {}

  /** Whether accepting this entity would let it pass one that was blocked here before it. */
  wouldOvertake(entity: Entity): boolean {
    return this.oldestBlocked !== NO_TRANSFER && this.transfers[this.oldestBlocked].entity !== entity;
  }

  /** Has the blocked transfers offered again, oldest first, until one is blocked. */
  reportReady(): void {
    this.present.push((this.index << 2) | REDELIVERY);
  }

  /** @internal */
  block(transfer: Transfer): void {
    if (this.oldestBlocked !== NO_TRANSFER) this.insert(transfer);
    else this.oldestBlocked = this.newestBlocked = transfer.index;
  }

  /** @internal */
  unblock(transfer: Transfer): void {
    if (this.oldestBlocked !== this.newestBlocked) this.remove(transfer);
    else this.oldestBlocked = NO_TRANSFER;
  }

  private insert(transfer: Transfer): void {
    const { transfers } = this;
    let older = this.newestBlocked;
    let newer = NO_TRANSFER;
    // Only a replacement can be older than the last in line.
    for (; older !== NO_TRANSFER && transfers[older].order > transfer.order; older = transfers[older].older)
      newer = older;
    this.join(older, transfer.index);
    this.join(transfer.index, newer);
  }

  private remove(transfer: Transfer): void {
    this.join(transfer.older, transfer.newer);
    transfer.older = NO_TRANSFER;
    transfer.newer = NO_TRANSFER;
  }

  private join(older: number, newer: number): void {
    if (older === NO_TRANSFER) this.oldestBlocked = newer;
    else this.transfers[older].newer = newer;
    if (newer === NO_TRANSFER) this.newestBlocked = older;
    else this.transfers[newer].older = older;
  }
}
