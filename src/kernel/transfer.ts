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

  constructor(public route: Route) {}

  /** Offers the entity to its receiver, for the first time or again. */
  dispatch(): void {
    const { route } = this;
    const wasBlocked = this.isBlocked === true;
    if (route.input.isClosed === true || !this.offer()) {
      if (wasBlocked) return;
      route.input.block(this);
      route.sender.blocked(this.id, route.plan);
    } else if (wasBlocked) {
      const { id } = this;
      route.input.unblock(this);
      route.sender.unblocked(id, route.plan);
      route.sender.delivered(id, true, route.plan);
      if (route.input.oldestBlocked !== undefined) route.input.reportReady();
    } else route.sender.delivered(this.id, false, route.plan);
  }

  /** Ends this use of the transfer. */
  release(): void {
    this.entity = NO_ENTITY;
    if (this !== this.route.usual) this.route.escrow.returnTransfer(this);
  }

  /** Returns whether the receiver accepted. */
  private offer(): boolean {
    const { route, entity } = this;
    const { escrow } = route;
    // The receiver may dispose of the entity, so its name is read first.
    const name = escrow.events.isActive === true ? escrow.entities.nameOf(entity) : undefined;
    const isAccepted = route.receiver.accepts(entity, route.plan);
    if (name !== undefined) escrow.announceOffer(name, route, isAccepted);
    if (isAccepted) this.release();
    else if (escrow.entities.holders[entity] !== route.receiver.index) refuseBlockAfterUse();
    return isAccepted;
  }
}

function refuseBlockAfterUse(): never {
  throw new Error("cannot block an entity after sending or disposing of it");
}
