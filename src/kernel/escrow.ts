import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";
import type { Entities, Entity } from "./entities.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { Input, Route } from "./ports.ts";
import { Entry, type Present } from "./present.ts";
import { Transfer } from "./transfer.ts";

/**
 * The entities between components. Sending names the receiver as the entity's holder at once, so that the sender cannot
 * use it again; the receiver first learns of it when it is offered.
 */
export class Escrow {
  /** By the index of the connection. */
  readonly routes: Route[] = [];
  readonly inputs: Input[] = [];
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
    for (const input of this.inputs) {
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

  /** @internal */
  announceOffer(entityId: string, { sender, receiver }: Route, isAccepted: boolean): void {
    this.events.flush();
    if (isAccepted) this.events.emit("entity.moved", receiver.id, { entityId, from: sender.id, to: receiver.id });
  }

  private addTransfer(route: Route): Transfer {
    if (++this.extraTransfers <= this.budgets.blockedEntities) return new Transfer(route);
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
