import { type Entities, type Entity, NO_ENTITY, refuseForeignEntity } from "./entities.ts";
import type { Escrow } from "./escrow.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import { type Action, Entry, type Present } from "./present.ts";
import { Transfer } from "./transfer.ts";

/** Where a component sends entities. */
export interface Output {
  /** Puts an entity in escrow, to be offered to the receiver at the present time. Returns the transfer's id. */
  send(entity: Entity): number;
}

/** A connection between entity ports, in one run. */
export class Route implements Output {
  /** @internal Most routes carry one entity at a time, and need no other transfer than this. */
  readonly usual: Transfer;
  /** @internal */
  readonly events: EventStream;
  private readonly entities: Entities;
  private readonly present: Present;

  constructor(
    readonly plan: RoutePlan,
    readonly sender: Party,
    readonly receiver: Party,
    readonly input: Input,
    /** @internal */
    readonly escrow: Escrow,
  ) {
    this.usual = new Transfer(this, false);
    this.events = escrow.events;
    this.entities = escrow.entities;
    this.present = escrow.present;
  }

  send(entity: Entity): number {
    const { sender } = this;
    const { holders } = this.entities;
    if (holders[entity] !== sender.index) refuseForeignEntity("send");
    holders[entity] = this.receiver.index;
    const transfer = this.usual.entity === NO_ENTITY ? this.usual : this.escrow.borrowTransfer(this, entity);
    const id = (sender.lastTransfer + 1) | 0;
    sender.lastTransfer = id;
    transfer.id = id;
    transfer.entity = entity;
    transfer.order = this.input.sent++;
    this.present.push(transfer.entry);
    return id;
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
export class Input implements Action {
  /** While true, every offer is blocked without asking the component. It spares a busy component a callback. */
  isClosed = false;
  /** @internal */
  oldestBlocked: Transfer | undefined = undefined;
  /** @internal */
  sent = 0;
  private newestBlocked: Transfer | undefined = undefined;
  private readonly entry = new Entry(this);
  /** How many of its redeliveries are in line. */
  private redeliveries = 0;

  constructor(private readonly present: Present) {}

  /** Whether accepting this entity would let it pass one that was blocked here before it. */
  wouldOvertake(entity: Entity): boolean {
    return this.oldestBlocked !== undefined && this.oldestBlocked.entity !== entity;
  }

  /** Has the blocked transfers offered again, oldest first, until one is blocked. */
  reportReady(): void {
    this.present.push(this.redeliveries++ === 0 ? this.entry : new Entry(this));
  }

  /** @internal Dispatches a redelivery. */
  dispatch(): Transfer | undefined {
    this.redeliveries--;
    return this.oldestBlocked;
  }

  /** @internal */
  block(transfer: Transfer): void {
    transfer.isBlocked = true;
    if (this.oldestBlocked === undefined) this.oldestBlocked = transfer;
    else this.insert(transfer);
  }

  /** @internal */
  unblock(transfer: Transfer): void {
    transfer.isBlocked = false;
    if (transfer.older === undefined && transfer.newer === undefined) this.oldestBlocked = undefined;
    else this.remove(transfer);
  }

  private insert(transfer: Transfer): void {
    // `newestBlocked` is kept only while there are several.
    let older = this.oldestBlocked?.newer ? this.newestBlocked : this.oldestBlocked;
    let newer: Transfer | undefined;
    // Only a replacement can be older than the last in line.
    for (this.newestBlocked = older; older && older.order > transfer.order; older = older.older) newer = older;
    this.join(older, transfer);
    this.join(transfer, newer);
  }

  private remove(transfer: Transfer): void {
    this.join(transfer.older, transfer.newer);
    transfer.older = undefined;
    transfer.newer = undefined;
  }

  private join(older: Transfer | undefined, newer: Transfer | undefined): void {
    if (older) older.newer = newer;
    else this.oldestBlocked = newer;
    if (newer) newer.older = older;
    else this.newestBlocked = older;
  }
}
