import { mapped } from "../../../kernel/arrays.ts";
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
  /** Whatever number the keeper knows it by. */
  token = 0;
  entity = NO_ENTITY;
  transfer = 0;
  /** The outbox where it is blocked, while it is. */
  blockedIn: Outbox | undefined = undefined;
  /** Whether it has been blocked anywhere on its way. */
  hasStalled = false;
  /** The next on its way from the same outbox; once it is over, another that its origin can use again. */
  next: Departure | undefined = undefined;

  constructor(
    readonly origin: Outbox,
    readonly keeper: Keeper,
  ) {}
}

/** The outboxes of a run's steps, by component. */
class Steps {
  readonly outboxes: (Outbox | undefined)[];

  constructor({ plan }: Kernel) {
    this.outboxes = mapped(plan.components, () => undefined);
  }
}

/**
 * The entities that a component has sent and that are not yet accepted. A step's outbox takes over the departure of
 * each entity that the step accepts, so that steps are no hidden buffer between a station and the next.
 */
export class Outbox {
  /** How many transfers are neither accepted nor blocked, and their departures. Receivers answer in this order. */
  private unanswered = 0;
  private first: Departure | undefined = undefined;
  /** Kept only while there are several. */
  private last: Departure | undefined = undefined;
  /** The departure, if any, of each blocked transfer. */
  private stalled: Map<number, Departure | undefined> | undefined = undefined;
  private lastEntity = NO_ENTITY;
  private lastTransfer = 0;
  private firstSpare: Departure | undefined = undefined;
  private readonly steps: (Outbox | undefined)[];
  private readonly held: StateCell | undefined;

  /** Without a keeper, it is a step's: the departure of an accepted entity goes on with the last entity sent. */
  constructor(
    private readonly context: ComponentContext,
    private readonly keeper?: Keeper,
  ) {
    this.steps = context.kernel.shared(Steps).outboxes;
    this.held = keeper ? undefined : context.state("held");
    if (!keeper) this.steps[context.index] = this;
  }

  /** Whether everything sent has been accepted or blocked. @inline */
  get isClear(): boolean {
    return this.unanswered === 0;
  }

  /** @inline */
  send(output: Output, entity: Entity): void {
    this.lastTransfer = output.send(entity);
    this.lastEntity = entity;
    this.unanswered++;
  }

  /** Sends an entity for which the keeper answers. @inline */
  escort(output: Output, entity: Entity, token: number): void {
    const departure = this.firstSpare ?? new Departure(this, this.keeper as Keeper);
    this.firstSpare = departure.next;
    departure.token = token;
    departure.hasStalled = false;
    this.send(output, entity);
    this.follow(departure);
  }

  /** @inline */
  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    const departure = wasBlocked === true ? this.unblock(transfer) : this.answer(transfer);
    if (departure === undefined) return;
    const step = this.steps[route.to];
    if (step !== undefined) step.follow(departure);
    else {
      departure.keeper.left(departure);
      departure.origin.retire(departure);
    }
  }

  blocked(transfer: number): void {
    const departure = this.answer(transfer);
    this.stalled ??= new Map();
    this.stalled.set(transfer, departure);
    this.held?.publish(this.stalled.size);
    if (departure === undefined) return;
    departure.blockedIn = this;
    departure.keeper.stalled?.(departure);
    departure.hasStalled = true;
  }

  /** Ends one of its departures that is blocked, here or in a step, and takes the entity back. */
  recall(departure: Departure, from: Outbox): void {
    from.unblock(departure.transfer);
    from.context.cancelTransfer(departure.entity);
    this.context.entities.handOver(departure.entity, this.context.index);
    this.retire(departure);
  }

  /** @inline */
  private follow(departure: Departure): void {
    departure.entity = this.lastEntity;
    departure.transfer = this.lastTransfer;
    departure.next = undefined;
    if (this.first === undefined) this.first = departure;
    else this.append(this.first, departure);
  }

  private append(first: Departure, departure: Departure): void {
    (first.next === undefined ? first : (this.last as Departure)).next = departure;
    this.last = departure;
  }

  /** @inline */
  private answer(transfer: number): Departure | undefined {
    const { first } = this;
    this.unanswered--;
    if (first === undefined || first.transfer !== transfer) return undefined;
    this.first = first.next;
    return first;
  }

  private unblock(transfer: number): Departure | undefined {
    const stalled = this.stalled as Map<number, Departure | undefined>;
    const departure = stalled.get(transfer);
    stalled.delete(transfer);
    this.held?.publish(stalled.size);
    if (departure !== undefined) departure.blockedIn = undefined;
    return departure;
  }

  /** @inline */
  private retire(departure: Departure): void {
    departure.next = this.firstSpare;
    this.firstSpare = departure;
  }
}
