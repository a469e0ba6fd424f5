import type { ComponentContext } from "../../../kernel/context.ts";
import { Gauged } from "../../../kernel/gauged.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Departure } from "../flow/outbox.ts";

export const stationState = [
  { id: "inService", type: "integer", description: "Entities being served." },
  { id: "blocked", type: "integer", description: "Finished entities that cannot move on, and so keep their units." },
  { id: "interrupted", type: "integer", description: "Entities whose service is waiting to go on." },
  { id: "inside", type: "integer", description: "Entities waiting, in service, blocked or interrupted." },
  { id: "served", type: "integer", description: "Services finished." },
  { id: "interruptions", type: "integer", description: "Times that a service has been interrupted." },
] as const;

interface Visitors {
  /** Entities that wait for units, and those that have them. */
  readonly queuing: number;
  readonly holding: number;
}

/** Publishes where the entities in a station stand. */
export class Headcount extends Gauged {
  readonly interrupted: StateCell;
  readonly interruptions: StateCell;
  private readonly inService: StateCell;
  private readonly blocked: StateCell;
  private readonly inside: StateCell;
  private readonly served: StateCell;
  private services = 0;
  /** Holders whose service is over. */
  private finished = 0;
  /** Those among them that have been blocked. */
  private hindered = 0;

  constructor(
    context: ComponentContext,
    private readonly visitors: Visitors,
  ) {
    super();
    this.inService = context.state("inService");
    this.blocked = context.state("blocked");
    this.interrupted = context.state("interrupted");
    this.inside = context.state("inside");
    this.served = context.state("served");
    this.interruptions = context.state("interruptions");
  }

  start(): void {
    this.startGauges([this.inService, this.inside, this.served]);
    this.blocked.publish(0);
    this.interrupted.publish(0);
    this.interruptions.publish(0);
  }

  /** @inline */
  completed(): void {
    this.finished++;
    this.services++;
    this.changed();
  }

  stalled(departure: Departure): void {
    if (!departure.hasStalled) this.blocked.publish(++this.hindered);
  }

  /** Call `changed` once the entity has given up its units. @inline */
  left(departure: Departure): void {
    this.finished--;
    if (departure.hasStalled === true) this.blocked.publish(--this.hindered);
  }

  protected publishGauges(): void {
    const { queuing, holding } = this.visitors;
    this.served.publish(this.services);
    this.inService.publish(holding - this.finished);
    this.inside.publish(queuing + holding);
  }
}
