import type { ComponentContext } from "../../../kernel/context.ts";
import { type Entity, NO_ENTITY } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Output } from "../../../kernel/ports.ts";
import { Ring } from "../../../kernel/ring.ts";
import type { StateCell } from "../../../kernel/state.ts";

/** A component that answers for an entity until it has come to rest somewhere else. */
export interface Keeper {
  /** A component that is no mere step has accepted the entity. */
  left(departure: Departure): void;
  /** The entity has been blocked on its way, perhaps not for the first time. */
  stalled?(departure: Departure): void;
}

const NO_DEPARTURE = -1;

/** An entity's way out of a keeper, through any steps that take no time, to the next place where it can stay. */
export class Departure {
  /** Whatever number the keeper knows it by. */
  token = 0;
  entity = NO_ENTITY;
  transfer = 0;
  /** The outbox where it is blocked, while it is. */
  blockedIn: Outbox | undefined = undefined;
  /** Once it is over, the next of those that its origin can use again. */
  nextSpare = NO_DEPARTURE;

  constructor(
    readonly id: number,
    readonly origin: Outbox,
  ) {}
}

/** What a run's outboxes share. They pass departures by number, which costs V8 less than passing objects. */
class Traffic {
  readonly departures: Departure[] = [];
  /** The outboxes of steps, by component. */
  readonly steps: (Outbox | undefined)[];

  constructor({ plan }: Kernel) {
    this.steps = plan.components.map(() => undefined);
  }
}

/**
 * The entities that a component has sent and that are not yet accepted. A step's outbox takes over the departure of
 * each entity that the step accepts, so that steps are no hidden buffer between a station and the next.
 */
export class Outbox {
  /** The departure, if any, of each transfer that is neither accepted nor blocked. Receivers answer in this order. */
  private readonly inFlight = new Ring();
  /** The same for blocked transfers, by their ids. */
  private stalled: Map<number, number> | undefined = undefined;
  private lastEntity = NO_ENTITY;
  private lastTransfer = 0;
  private firstSpare = NO_DEPARTURE;
  private readonly departures: Departure[];
  private readonly steps: (Outbox | undefined)[];
  private readonly held: StateCell | undefined;

  /** Without a keeper, it is a step's: the departure of an accepted entity goes on with the last entity sent. */
  constructor(
    private readonly context: ComponentContext,
    private readonly keeper?: Keeper,
  ) {
    const { departures, steps } = context.kernel.shared(Traffic);
    this.departures = departures;
    this.steps = steps;
    this.held = keeper ? undefined : context.state("held");
    if (!keeper) steps[context.index] = this;
  }

  /** Whether everything sent has been accepted or blocked. */
  get isClear(): boolean {
    return this.inFlight.isEmpty;
  }

  send(output: Output, entity: Entity): void {
    this.lastTransfer = output.send(entity);
    this.lastEntity = entity;
    this.inFlight.push(NO_DEPARTURE);
  }

  /** Sends an entity for which the keeper answers. */
  escort(output: Output, entity: Entity, token: number): void {
    const departure = this.firstSpare === NO_DEPARTURE ? this.addDeparture() : this.departures[this.firstSpare];
    this.firstSpare = departure.nextSpare;
    departure.token = token;
    this.send(output, entity);
    this.follow(departure);
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    const id = wasBlocked === true ? this.unblock(transfer) : this.inFlight.shift();
    if (id === NO_DEPARTURE) return;
    const departure = this.departures[id];
    const step = this.steps[route.to];
    if (step !== undefined) step.follow(departure);
    else {
      departure.origin.keeper?.left(departure);
      departure.origin.retire(departure);
    }
  }

  blocked(transfer: number): void {
    const id = this.inFlight.shift();
    this.stalled ??= new Map();
    this.stalled.set(transfer, id);
    this.held?.publish(this.stalled.size);
    if (id === NO_DEPARTURE) return;
    const departure = this.departures[id];
    departure.blockedIn = this;
    departure.origin.keeper?.stalled?.(departure);
  }

  /** Ends one of its departures that is blocked, here or in a step, and takes the entity back. */
  recall(departure: Departure, from: Outbox): void {
    from.unblock(departure.transfer);
    from.context.cancelTransfer(departure.entity);
    this.context.entities.handOver(departure.entity, this.context.index);
    this.retire(departure);
  }

  private follow(departure: Departure): void {
    departure.entity = this.lastEntity;
    departure.transfer = this.lastTransfer;
    this.inFlight.replaceLast(departure.id);
  }

  private unblock(transfer: number): number {
    const stalled = this.stalled as Map<number, number>;
    const id = stalled.get(transfer) as number;
    stalled.delete(transfer);
    this.held?.publish(stalled.size);
    if (id !== NO_DEPARTURE) this.departures[id].blockedIn = undefined;
    return id;
  }

  private addDeparture(): Departure {
    const departure = new Departure(this.departures.length, this);
    this.departures.push(departure);
    return departure;
  }

  private retire(departure: Departure): void {
    departure.nextSpare = this.firstSpare;
    this.firstSpare = departure.id;
  }
}
