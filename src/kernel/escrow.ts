import { type Activity, HANDLE, RECEIVE } from "./activity.ts";
import { CANCELLED, DELIVERY } from "./calendar.ts";
import {
  CUSTODY_FIELDS,
  type Entities,
  type Entity,
  HISTORY_FIELDS,
  HOLDER,
  IN_ESCROW,
  NEWER,
  NO_ENTITY,
  OLDER,
  PLACE,
  ROUTE,
  refuseForeignEntity,
  SEND_ORDER,
  TRANSFER,
} from "./entities.ts";
import type { EventStream } from "./events.ts";
import type { Input, Party, Route } from "./ports.ts";
import type { Ring } from "./ring.ts";

/** The PLACE of a transfer is the position of its delivery on the calendar, or this. */
const BLOCKED = -1;

/**
 * Entities between components. An entity is in one transfer at most, so the transfer is kept in the entity's own
 * record, and the transfers blocked at a port are linked through those records in the order they were sent.
 */
export class Escrow {
  /** By the index of the connection. */
  readonly routes: Route[] = [];
  readonly inputs: Input[] = [];
  private sent = 0;

  constructor(
    private readonly entities: Entities,
    private readonly present: Ring,
    private readonly activity: Activity,
    private readonly events: EventStream,
  ) {}

  /** The route of an entity that is in escrow. */
  routeOf(entity: Entity): Route {
    return this.routes[this.entities.custody[entity * CUSTODY_FIELDS + ROUTE]];
  }

  send(entity: Entity, route: Route): number {
    const { custody, history } = this.entities;
    const { sender } = route;
    const at = entity * CUSTODY_FIELDS;
    if (custody[at + HOLDER] !== sender.index) refuseForeignEntity("send");
    const transfer = (sender.lastTransfer + 1) | 0;
    sender.lastTransfer = transfer;
    custody[at + HOLDER] = IN_ESCROW;
    custody[at + ROUTE] = route.index;
    custody[at + TRANSFER] = transfer;
    custody[at + PLACE] = this.present.push((entity << 2) | DELIVERY);
    history[entity * HISTORY_FIELDS + SEND_ORDER] = this.sent++;
    return transfer;
  }

  /** Gives an entity back to its sender, and returns the route that it was on. */
  cancel(entity: Entity, sender: Party): Route {
    const { custody } = this.entities;
    const at = entity * CUSTODY_FIELDS;
    if (custody[at + HOLDER] !== IN_ESCROW || this.routeOf(entity).sender !== sender) {
      throw new Error("cannot cancel a transfer that is finished or is another component's");
    }
    const route = this.routeOf(entity);
    if (custody[at + PLACE] === BLOCKED) this.unlink(entity, route.input);
    else this.present.replace(custody[at + PLACE], CANCELLED);
    custody[at + HOLDER] = sender.index;
    return route;
  }

  replace(entity: Entity, replacement: Entity, sender: Party): number {
    const { history } = this.entities;
    const order = history[entity * HISTORY_FIELDS + SEND_ORDER];
    const transfer = this.send(replacement, this.cancel(entity, sender));
    history[replacement * HISTORY_FIELDS + SEND_ORDER] = order;
    return transfer;
  }

  /** Dispatches a first delivery. */
  deliver(entity: Entity): void {
    const route = this.routeOf(entity);
    if (this.offer(entity, route, false)) return;
    this.link(entity, route.input);
    this.activity.enter(route.sender.index, HANDLE);
    route.sender.component.blocked?.(this.entities.custody[entity * CUSTODY_FIELDS + TRANSFER], route.plan);
  }

  /** Dispatches a redelivery. */
  redeliver(inputIndex: number): void {
    const input = this.inputs[inputIndex];
    const entity = input.oldestBlocked;
    if (entity === NO_ENTITY) return;
    if (this.offer(entity, this.routeOf(entity), true) && input.oldestBlocked !== NO_ENTITY) input.reportReady();
  }

  /** The blocked entities, port by port and oldest first. */
  *blockedEntities(): Generator<Entity> {
    for (const input of this.inputs) {
      for (let entity = input.oldestBlocked; entity !== NO_ENTITY; ) {
        yield entity;
        entity = this.entities.custody[entity * CUSTODY_FIELDS + NEWER];
      }
    }
  }

  /** Returns whether the receiver accepted, in which case the sender has been told. */
  private offer(entity: Entity, route: Route, wasBlocked: boolean): boolean {
    const { entities, events, activity } = this;
    const { sender, receiver } = route;
    const at = entity * CUSTODY_FIELDS;
    // The receiver may pass the entity on or dispose of it, so whatever is needed afterwards is read first.
    const transfer = entities.custody[at + TRANSFER];
    const entityId = events.isActive ? entities.nameOf(entity) : "";
    entities.custody[at + HOLDER] = receiver.index;
    activity.enter(receiver.index, RECEIVE);
    if (receiver.component.receive?.(entity, route.plan) === false) {
      if (entities.custody[at + HOLDER] !== receiver.index) refuseBlockAfterUse();
      entities.custody[at + HOLDER] = IN_ESCROW;
      if (events.isActive) events.flush();
      return false;
    }
    if (wasBlocked) this.unlink(entity, route.input);
    if (events.isActive) this.announceMove(entityId, route);
    activity.enter(sender.index, HANDLE);
    sender.component.delivered?.(transfer, wasBlocked, route.plan);
    return true;
  }

  private announceMove(entityId: string, { sender, receiver }: Route): void {
    this.events.flush();
    this.events.emit("entity.moved", receiver.id, { entityId, from: sender.id, to: receiver.id });
  }

  private link(entity: Entity, input: Input): void {
    const { custody, history } = this.entities;
    let older = input.newestBlocked;
    let newer = NO_ENTITY;
    // Only a replacement can be older than the last in line.
    while (
      older !== NO_ENTITY &&
      history[older * HISTORY_FIELDS + SEND_ORDER] > history[entity * HISTORY_FIELDS + SEND_ORDER]
    ) {
      newer = older;
      older = custody[older * CUSTODY_FIELDS + OLDER];
    }
    custody[entity * CUSTODY_FIELDS + PLACE] = BLOCKED;
    this.join(older, entity, input);
    this.join(entity, newer, input);
  }

  private unlink(entity: Entity, input: Input): void {
    const { custody } = this.entities;
    this.join(custody[entity * CUSTODY_FIELDS + OLDER], custody[entity * CUSTODY_FIELDS + NEWER], input);
  }

  private join(older: Entity, newer: Entity, input: Input): void {
    const { custody } = this.entities;
    if (older === NO_ENTITY) input.oldestBlocked = newer;
    else custody[older * CUSTODY_FIELDS + NEWER] = newer;
    if (newer === NO_ENTITY) input.newestBlocked = older;
    else custody[newer * CUSTODY_FIELDS + OLDER] = older;
  }
}

function refuseBlockAfterUse(): never {
  throw new Error("cannot block an entity after sending or disposing of it");
}
