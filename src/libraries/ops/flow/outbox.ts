import type { ComponentContext } from "../../../kernel/context.ts";
import { type Entity, NO_ENTITY } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";

/** A component that answers for an entity until it has come to rest somewhere else. */
export interface Keeper {
  /** A component that is no mere step has accepted the entity. */
  left(departure: Departure): void;
  /** The entity has been blocked on its way, perhaps not for the first time. */
  stalled?(departure: Departure): void;
}

/** An entity's way out of a keeper, through any steps that take no time, to the next place where it can stay. */
export class Departure {
  entity = NO_ENTITY;
  transfer = 0;
  /** The outbox where it is blocked, while it is. */
  blockedIn: Outbox | undefined = undefined;
  next: Departure | undefined = undefined;

  constructor(
    readonly keeper: Keeper,
    /** Whatever number the keeper knows it by. */
    readonly token: number,
  ) {}
}

/** The outboxes of a run's steps, by component. */
class Steps {
  readonly outboxes: (Outbox | undefined)[];

  constructor({ plan }: Kernel) {
    this.outboxes = plan.components.map(() => undefined);
  }
}

/**
 * The entities that a component has sent and that are not yet accepted. A step's outbox takes over the departure of
 * each entity that the step accepts, so that steps are no hidden buffer between a station and the next.
 */
export class Outbox {
  /** Sent, and not yet accepted or blocked. */
  inFlight = 0;
  /** Blocked. */
  held = 0;
  /** The departures in flight. Receivers answer in the order of sending. */
  private first: Departure | undefined = undefined;
  private last: Departure | undefined = undefined;
  private readonly stalled = new Map<number, Departure>();
  private lastEntity = NO_ENTITY;
  private lastTransfer = 0;
  private readonly steps: (Outbox | undefined)[];

  constructor(
    private readonly context: ComponentContext,
    private readonly heldCell?: StateCell,
  ) {
    this.steps = context.kernel.shared(Steps).outboxes;
  }

  /** From now on, the departure of an accepted entity goes on with the last entity sent from here. */
  actAsStep(): void {
    this.steps[this.context.index] = this;
  }

  send(output: Output, entity: Entity, departure?: Departure): void {
    this.lastTransfer = output.send(entity);
    this.lastEntity = entity;
    this.inFlight++;
    if (departure) this.follow(departure);
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    const departure = wasBlocked ? this.unblock(transfer) : this.land(transfer);
    if (!departure) return;
    const step = this.steps[route.to];
    if (step) step.follow(departure);
    else departure.keeper.left(departure);
  }

  blocked(transfer: number): void {
    const departure = this.land(transfer);
    this.held++;
    this.heldCell?.publish(this.held);
    if (!departure) return;
    departure.blockedIn = this;
    this.stalled.set(transfer, departure);
    departure.keeper.stalled?.(departure);
  }

  /** Takes back the entity of a departure that is blocked here, and gives it to a component. */
  recall(departure: Departure, component: number): void {
    this.unblock(departure.transfer);
    this.context.cancelTransfer(departure.entity);
    this.context.entities.handOver(departure.entity, component);
  }

  private follow(departure: Departure): void {
    departure.entity = this.lastEntity;
    departure.transfer = this.lastTransfer;
    departure.next = undefined;
    if (this.first && this.last) this.last.next = departure;
    else this.first = departure;
    this.last = departure;
  }

  private land(transfer: number): Departure | undefined {
    const { first } = this;
    this.inFlight--;
    if (first?.transfer !== transfer) return undefined;
    this.first = first.next;
    return first;
  }

  private unblock(transfer: number): Departure | undefined {
    const departure = this.stalled.get(transfer);
    this.stalled.delete(transfer);
    this.held--;
    this.heldCell?.publish(this.held);
    if (departure) departure.blockedIn = undefined;
    return departure;
  }
}
