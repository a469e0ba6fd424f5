import { REDELIVERY } from "./calendar.ts";
import type { Component } from "./component.ts";
import { type Entity, NO_ENTITY } from "./entities.ts";
import type { Escrow } from "./escrow.ts";
import type { RoutePlan } from "./plan.ts";
import type { Ring } from "./ring.ts";

/** Where a component sends entities. */
export interface Output {
  /** Puts an entity in escrow, to be offered to the receiver at the present time. Returns the transfer's id. */
  send(entity: Entity): number;
}

/** A component as the escrow sees it. */
export class Party {
  /** Set once every component exists. */
  component: Component = {};
  lastTransfer = 0;

  constructor(
    readonly index: number,
    readonly id: string,
  ) {}
}

/** An entity port that receives, with the line of transfers blocked at it. */
export class Input {
  /** @internal */
  oldestBlocked = NO_ENTITY;
  /** @internal */
  newestBlocked = NO_ENTITY;
  private readonly entry: number;

  constructor(
    index: number,
    private readonly present: Ring,
  ) {
    this.entry = (index << 2) | REDELIVERY;
  }

  /** Whether accepting this entity would let it pass one that was blocked here before it. */
  wouldOvertake(entity: Entity): boolean {
    return this.oldestBlocked !== NO_ENTITY && this.oldestBlocked !== entity;
  }

  /** Has the blocked transfers offered again, oldest first, until one is blocked. */
  reportReady(): void {
    this.present.push(this.entry);
  }
}

/** A connection between entity ports, in one run. */
export class Route implements Output {
  readonly index: number;

  constructor(
    readonly plan: RoutePlan,
    readonly sender: Party,
    readonly receiver: Party,
    readonly input: Input,
    private readonly escrow: Escrow,
  ) {
    this.index = plan.index;
  }

  send(entity: Entity): number {
    return this.escrow.send(entity, this);
  }
}

/** An entity port with no connection. */
export class DeadEnd implements Output {
  constructor(private readonly name: string) {}

  send(): never {
    throw new Error(`${this.name} has no route to carry an entity`);
  }
}
