import { type Entity, NO_ENTITY } from "./entities.ts";
import type { Route } from "./ports.ts";
import { type Action, Entry } from "./present.ts";

/** An entity in escrow on one route. Transfers are reused. */
export class Transfer implements Action {
  /** `NO_ENTITY` while the transfer is not in use. */
  entity: Entity = NO_ENTITY;
  isBlocked = false;
  id = 0;
  /** Its place among the transfers sent to its port. */
  order = 0;
  /** Its first delivery. */
  entry = new Entry(this);
  /** Its neighbours among those blocked at its port. */
  older: Transfer | undefined = undefined;
  newer: Transfer | undefined = undefined;

  constructor(public route: Route, private readonly isBorrowed: boolean) {}

  dispatch(): Transfer {
    return this;
  }

  /** Offers the entity to its receiver, for the first time or again. */
  offer(): void {
    const { route, entity, id } = this;
    const wasBlocked = this.isBlocked === true;
    if (route.input.isClosed === true || !this.isAccepted(route, entity)) {
      if (wasBlocked) return;
      route.input.block(this);
      route.sender.blocked(id, route.plan);
      return;
    }
    this.release();
    if (wasBlocked) {
      route.input.unblock(this);
      route.sender.unblocked(id, route.plan);
    }
    route.sender.delivered(id, wasBlocked, route.plan);
    if (wasBlocked && route.input.oldestBlocked !== undefined) route.input.reportReady();
  }

  /** Ends this use of the transfer. */
  release(): void {
    this.entity = NO_ENTITY;
    if (this.isBorrowed) this.route.escrow.returnTransfer(this);
  }

  private isAccepted(route: Route, entity: Entity): boolean {
    // The receiver may dispose of the entity, so its name is read first.
    const name = route.events.isActive === true ? route.escrow.entities.nameOf(entity) : undefined;
    const isAccepted = route.receiver.accepts(entity, route.plan);
    if (name !== undefined || !isAccepted) route.escrow.concludeOffer(entity, name, route, isAccepted);
    return isAccepted;
  }
}
