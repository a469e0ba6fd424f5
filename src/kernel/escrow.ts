import type { Activity } from "./activity.ts";
import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";
import { type Entities, type Entity, NO_ENTITY } from "./entities.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import { Input } from "./ports.ts";
import type { Present } from "./present.ts";
import { type Receive, Route } from "./route.ts";

/** The index of the connection of a port that has none. */
const NOWHERE = -1;
/** What its route carries. Seeming to be in use, it turns to `sendOnTwin`, so that no other route needs a test. */
const SEALED: Entity = NO_ENTITY - 1;

/**
 * The entities between components. Sending names the receiver as the entity's holder at once, so that the sender cannot
 * use it again; the receiver first learns of it when it is offered.
 */
export class Escrow {
  /** By the index of the connection. */
  readonly routes: Route[] = [];
  private readonly spareTwins: (Route[] | undefined)[] = [];
  private readonly inputs = new Map<string, Input>();
  /** The twin that last carried each entity. */
  private readonly lent: (Route | undefined)[] = [];
  private twinCount = 0;
  private isTraced = false;

  constructor(
    private readonly parties: readonly Party[],
    readonly entities: Entities,
    readonly present: Present,
    readonly events: EventStream,
    readonly activity: Activity,
    private readonly budgets: Budgets,
  ) {}

  /** Connections must be added in order of index. */
  connect(plan: RoutePlan): void {
    const sender = this.parties[plan.from];
    const route = new Route({ plan, sender, input: this.inputOf(plan.to, plan.toPort) }, this, false);
    this.routes.push(route);
    this.spareTwins.push(undefined);
    sender.routes.push(route);
  }

  /** Has each route make its offers to its receiver. Call it once the components exist. */
  bind(): void {
    const wrap = this.isTraced ? (receive: Receive): Receive => this.traced(receive) : undefined;
    for (const route of this.routes) route.bindTo(this.parties[route.plan.to].component, wrap);
    for (const twin of this.lent) twin?.bindLike(this.routes[twin.plan.index]);
  }

  /** From now on, moves are announced to whoever listens. A run that never has a listener pays nothing for that. */
  trace(): void {
    if (this.isTraced) return;
    this.isTraced = true;
    this.bind();
  }

  /** What stands for a port with no connection. */
  deadEnd(sender: Party, port: string): Route {
    const plan = { index: NOWHERE, from: sender.index, fromPort: port, to: sender.index, toPort: port, params: {} };
    const route = new Route({ plan, sender, input: new Input(this.present) }, this, false);
    route.entity = SEALED;
    return route;
  }

  inputOf(component: number, port: string): Input {
    const key = `${component}.${port}`;
    const input = this.inputs.get(key) ?? new Input(this.present);
    this.inputs.set(key, input);
    return input;
  }

  /** Gives an entity back to its sender, and returns the route that carried it. */
  cancel(entity: Entity, sender: Party): Route {
    const route = this.carrierOf(entity, sender);
    this.entities.setHolder(entity, sender.index);
    if (route.input.holds(route)) {
      route.input.unblock(route);
      route.discard();
    } else this.present.cancel(route);
    return route;
  }

  replace(entity: Entity, replacement: Entity, sender: Party): number {
    const { plan, order, input } = this.cancel(entity, sender);
    const { sent } = input;
    input.sent = order;
    const id = this.routes[plan.index].send(replacement);
    input.sent = sent;
    return id;
  }

  /** The routes of the blocked entities, port by port and oldest first. */
  *blocked(): Generator<Route> {
    for (const input of this.inputs.values()) {
      for (let route = input.oldestBlocked; route; route = route.newer) yield route;
    }
  }

  /** @internal */
  sendOnTwin(route: Route, entity: Entity): number {
    const { plan, sender } = route;
    if (plan.index === NOWHERE) throw new Error(`${sender.id}.${plan.fromPort} has no route to carry an entity`);
    const twin = this.spareTwins[plan.index]?.pop() ?? this.createTwin(route);
    while (this.lent.length <= entity) this.lent.push(undefined);
    this.lent[entity] = twin;
    twin.bindLike(route);
    return twin.send(entity);
  }

  /** @internal */
  returnTwin(twin: Route): void {
    this.spareTwins[twin.plan.index]?.push(twin);
  }

  /** An accepted offer is followed by the receiver's events, and then by the move. */
  private traced(receive: Receive): Receive {
    const { events, entities, parties } = this;
    return (entity, route) => {
      if (!events.isActive) return receive(entity, route);
      // The receiver may dispose of the entity, so its name is read first.
      const entityId = entities.nameOf(entity);
      if (receive(entity, route) === false) return false;
      const to = parties[route.to].id;
      events.flush();
      events.emit("entity.moved", to, { entityId, from: parties[route.from].id, to });
      return true;
    };
  }

  private createTwin(route: Route): Route {
    this.spareTwins[route.plan.index] ??= [];
    if (++this.twinCount <= this.budgets.blockedEntities) return new Route(route, this, true);
    const cause = `entities pile up in front of ${this.parties[route.plan.to].id}, so they arrive faster than they leave`;
    throw new BudgetExceeded(`${cause} (${budgetNamed(this.budgets, "blockedEntities")})`, route.sender.index);
  }

  private carrierOf(entity: Entity, sender: Party): Route {
    for (const route of sender.routes) if (carries(route, entity)) return route;
    const twin = this.lent.at(entity);
    if (twin?.sender === sender && carries(twin, entity)) return twin;
    throw new Error("cannot cancel a transfer that is finished or is another component's");
  }
}

function carries(route: Route, entity: Entity): boolean {
  return entity >= 0 && route.entity === entity && !route.isCancelled;
}
