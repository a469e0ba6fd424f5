import { grown } from "./arrays.ts";
import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";
import type { Entities, Entity } from "./entities.ts";
import type { EventStream } from "./events.ts";
import type { Party } from "./party.ts";
import type { RoutePlan } from "./plan.ts";
import { Input, Route } from "./ports.ts";
import type { Present } from "./present.ts";
import { BLOCKED, CANCELLED, NO_TRANSFER, PENDING, Transfer } from "./transfer.ts";

const NONE_BORROWED = new Int32Array(0);

/**
 * The entities between components. Sending names the receiver as the entity's holder at once, so that the sender cannot
 * use it again; the receiver first learns of it when it is offered.
 */
export class Escrow {
  /** The usual transfer of each route, and then those for borrowing. */
  readonly transfers: Transfer[] = [];
  readonly inputs: Input[] = [];
  /** By the index of the connection. */
  readonly routes: Route[] = [];
  private readonly inputsByPort = new Map<string, Input>();
  /** The transfer that each entity last borrowed, when its route's usual one was in use. */
  private borrowed = NONE_BORROWED;
  private readonly spare: number[] = [];

  constructor(
    readonly entities: Entities,
    readonly present: Present,
    readonly events: EventStream,
    private readonly budgets: Budgets,
  ) {}

  /** Connections must be added in order of index, before anything is sent. */
  connect(plan: RoutePlan, sender: Party, receiver: Party): void {
    const route = new Route(plan, sender, receiver, this.inputOf(plan.to, plan.toPort), this);
    this.routes.push(route);
    this.transfers.push(route.usual);
    sender.routes.push(route);
  }

  inputOf(component: number, port: string): Input {
    const key = `${component}.${port}`;
    let input = this.inputsByPort.get(key);
    if (!input) {
      input = new Input(this.inputs.length, this.present, this.transfers);
      this.inputs.push(input);
      this.inputsByPort.set(key, input);
    }
    return input;
  }

  /** Gives an entity back to its sender, and returns the transfer that it was in. */
  cancel(entity: Entity, sender: Party): Transfer {
    const transfer = this.transferOf(entity, sender);
    this.entities.holders[entity] = sender.index;
    if (transfer.state === BLOCKED) {
      transfer.route.input.unblock(transfer);
      transfer.release();
    } else {
      transfer.state = CANCELLED;
      this.present.voided++;
    }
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
    for (const { oldestBlocked } of this.inputs) {
      for (let index = oldestBlocked; index !== NO_TRANSFER; index = this.transfers[index].newer)
        yield this.transfers[index];
    }
  }

  /** @internal */
  borrowTransfer(route: Route, entity: Entity): Transfer {
    const transfer = this.transfers[this.spare.pop() ?? this.addTransfer(route)];
    transfer.route = route;
    if (entity >= this.borrowed.length) this.borrowed = grown(this.borrowed, this.entities.holders.length);
    this.borrowed[entity] = transfer.index;
    return transfer;
  }

  /** @internal */
  returnTransfer(transfer: Transfer): void {
    this.spare.push(transfer.index);
  }

  private addTransfer(route: Route): number {
    const { transfers, routes, budgets } = this;
    if (transfers.length - routes.length < budgets.blockedEntities)
      return transfers.push(new Transfer(route, transfers.length)) - 1;
    const cause = `entities pile up in front of ${route.receiver.id}, so they arrive faster than they leave`;
    throw new BudgetExceeded(`${cause} (${budgetNamed(budgets, "blockedEntities")})`, route.sender.index);
  }

  private transferOf(entity: Entity, sender: Party): Transfer {
    for (const { usual } of sender.routes) if (carries(usual, entity)) return usual;
    const borrowed = this.transfers[this.borrowed[entity]];
    if (borrowed?.route.sender === sender && carries(borrowed, entity)) return borrowed;
    throw new Error("cannot cancel a transfer that is finished or is another component's");
  }
}

function carries({ state, entity }: Transfer, wanted: Entity): boolean {
  return entity === wanted && (state === PENDING || state === BLOCKED);
}
