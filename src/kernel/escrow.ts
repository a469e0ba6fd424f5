import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";
import type { Entities, Entity } from "./entities.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import { Input, Route } from "./ports.ts";
import { Entry, type Present } from "./present.ts";
import { Transfer } from "./transfer.ts";

/**
 * The entities between components. Sending names the receiver as the entity's holder at once, so that the sender cannot
 * use it again; the receiver first learns of it when it is offered.
 */
export class Escrow {
  /** By the index of the connection. */
  readonly routes: Route[] = [];
  private readonly inputs = new Map<string, Input>();
  /** The transfer that each entity last borrowed, when its route's usual one was in use. */
  private readonly borrowed: (Transfer | undefined)[] = [];
  private readonly spare: Transfer[] = [];
  private extraTransfers = 0;

  constructor(
    readonly entities: Entities,
    readonly present: Present,
    readonly events: EventStream,
    private readonly budgets: Budgets,
  ) {}

  /** Connections must be added in order of index. */
  connect(plan: RoutePlan, sender: Party, receiver: Party): void {
    const route = new Route(plan, sender, receiver, this.inputOf(plan.to, plan.toPort), this);
    this.routes.push(route);
    sender.routes.push(route);
  }

  inputOf(component: number, port: string): Input {
    const key = `${component}.${port}`;
    const input = this.inputs.get(key) ?? new Input(this.present);
    this.inputs.set(key, input);
    return input;
  }

  /** Gives an entity back to its sender, and returns the transfer that it was in. */
  cancel(entity: Entity, sender: Party): Transfer {
    const transfer = this.transferOf(entity, sender);
    this.entities.holders[entity] = sender.index;
    if (transfer.isBlocked) transfer.route.input.unblock(transfer);
    else {
      transfer.entry.isCancelled = true;
      transfer.entry = new Entry(transfer);
    }
    transfer.release();
    return transfer;
  }

  replace(entity: Entity, replacement: Entity, sender: Party): number {
    const { route, order } = this.cancel(entity, sender);
    const id = route.send(replacement);
    this.transferOf(replacement, sender).order = order;
    return id;
  }

  /** The blocked transfers, port by port and oldest first. */
  *blocked(): Generator<Transfer> {
    for (const input of this.inputs.values()) {
      for (let transfer = input.oldestBlocked; transfer; transfer = transfer.newer) yield transfer;
    }
  }

  /** @internal */
  borrowTransfer(route: Route, entity: Entity): Transfer {
    const transfer = this.spare.pop() ?? this.addTransfer(route);
    transfer.route = route;
    while (this.borrowed.length <= entity) this.borrowed.push(undefined);
    this.borrowed[entity] = transfer;
    return transfer;
  }

  /** @internal */
  returnTransfer(transfer: Transfer): void {
    this.spare.push(transfer);
  }

  /** @internal What follows an offer that was blocked or is traced. */
  concludeOffer(entity: Entity, entityId: string | undefined, { sender, receiver }: Route, isAccepted: boolean): void {
    if (!isAccepted && this.entities.holders[entity] !== receiver.index) {
      throw new Error("cannot block an entity after sending or disposing of it");
    }
    if (entityId === undefined) return;
    this.events.flush();
    if (isAccepted) this.events.emit("entity.moved", receiver.id, { entityId, from: sender.id, to: receiver.id });
  }

  private addTransfer(route: Route): Transfer {
    if (++this.extraTransfers <= this.budgets.blockedEntities) return new Transfer(route, true);
    const cause = `entities pile up in front of ${route.receiver.id}, so they arrive faster than they leave`;
    throw new BudgetExceeded(`${cause} (${budgetNamed(this.budgets, "blockedEntities")})`, route.sender.index);
  }

  private transferOf(entity: Entity, sender: Party): Transfer {
    const borrowed = entity < this.borrowed.length ? this.borrowed[entity] : undefined;
    if (borrowed?.entity === entity && borrowed.route.sender === sender) return borrowed;
    for (const { usual } of sender.routes) if (usual.entity === entity && entity >= 0) return usual;
    throw new Error("cannot cancel a transfer that is finished or is another component's");
  }
}
