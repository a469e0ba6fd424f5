import type { Entity } from "./entities.ts";
import type { Entry, Present } from "./present.ts";
import type { Route } from "./route.ts";

/** Where a component sends entities. */
export interface Output {
  /** Puts an entity in escrow, to be offered to the receiver at the present time. Returns the transfer's id. */
  send(entity: Entity): number;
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
  /**
   * While true, every offer is blocked without asking the component, which spares a busy one the callbacks. Change it
   * only in the component's own callbacks, and clear it before sending anything.
   */
  isClosed = false;
  /** @internal */
  oldestBlocked: Route | undefined = undefined;
  /** @internal */
  sent = 0;
  /** Kept only while there are several. */
  private newestBlocked: Route | undefined = undefined;
  private readonly redelivery = new Redelivery(this);

  constructor(private readonly present: Present) {}

  /** Whether accepting this entity would let it pass one that was blocked here before it. */
  wouldOvertake(entity: Entity): boolean {
    return this.oldestBlocked !== undefined && this.oldestBlocked.entity !== entity;
  }

  /** Has the blocked transfers offered again, oldest first, until one is blocked. */
  reportReady(): void {
    const redelivery = this.redelivery.isInLine ? new Redelivery(this) : this.redelivery;
    redelivery.isInLine = true;
    this.present.push(redelivery);
  }

  /** @internal */
  block(route: Route): void {
    route.isBlocked = true;
    if (this.oldestBlocked === undefined) this.oldestBlocked = route;
    else this.insert(route);
  }

  /** @internal Returns whether another is still blocked. */
  unblock(route: Route): boolean {
    route.isBlocked = false;
    if (route.older !== undefined || route.newer !== undefined) return this.remove(route);
    this.oldestBlocked = undefined;
    return false;
  }

  private insert(route: Route): void {
    let older = this.oldestBlocked?.newer ? this.newestBlocked : this.oldestBlocked;
    let newer: Route | undefined;
    // Only a replacement can be older than the last in line.
    for (this.newestBlocked = older; older && older.order > route.order; older = older.older) newer = older;
    this.join(older, route);
    this.join(route, newer);
  }

  private remove(route: Route): true {
    this.join(route.older, route.newer);
    route.older = undefined;
    route.newer = undefined;
    return true;
  }

  private join(older: Route | undefined, newer: Route | undefined): void {
    if (older) older.newer = newer;
    else this.oldestBlocked = newer;
    if (newer) newer.older = older;
    else this.newestBlocked = older;
  }
}

class Redelivery implements Entry {
  next: Entry | undefined = undefined;
  isCancelled = false;
  isInLine = false;

  constructor(private readonly input: Input) {}

  dispatch(present: Present): Route | undefined {
    present.remove(this);
    this.isInLine = false;
    return this.input.oldestBlocked;
  }
}
