import { type Entity, NO_ENTITY } from "./entities.ts";
import type { Route } from "./ports.ts";

export const NO_TRANSFER = -1;

/** The states of a transfer. A cancelled one cannot be reused until its delivery has left the calendar. */
export const IDLE = 0;
export const PENDING = 1;
export const BLOCKED = 2;
export const CANCELLED = 3;

/** An entity in escrow on one route. Transfers are reused, and name each other by index. */
export class Transfer {
  state = IDLE;
  entity: Entity = NO_ENTITY;
  id = 0;
  /** Its place among the transfers sent to its port. */
  order = 0;
  /** Its neighbours among those blocked at its port. */
  older = NO_TRANSFER;
  newer = NO_TRANSFER;

  constructor(
    public route: Route,
    readonly index: number,
  ) {}

  /** Offers the entity to its receiver, for the first time or again. */
  offer(): void {
    const { route, id } = this;
    const wasBlocked = this.state === BLOCKED;
    if (route.input.isClosed === true || !route.offer(this.entity)) {
      if (wasBlocked) return;
      this.state = BLOCKED;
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
    if (wasBlocked && route.input.oldestBlocked !== NO_TRANSFER) route.input.reportReady();
  }

  /** Ends this use of the transfer. */
  release(): void {
    this.state = IDLE;
    if (this.index !== this.route.index) this.route.escrow.returnTransfer(this);
  }
}
