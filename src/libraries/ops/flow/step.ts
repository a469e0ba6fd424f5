import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Input, Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { ComponentFactory } from "../../../prepare/library.ts";
import type { ComponentSetup } from "../../../prepare/setup.ts";
import { Outbox } from "./outbox.ts";

export const stepState = [
  { id: "count", type: "integer", description: "Entities that have entered." },
  { id: "held", type: "integer", description: "Entities that the next component is blocking." },
] as const;

export const stepMarks = { suggestedOutputs: {}, requiredPorts: ["out"], zeroUntilPublished: true };

/** What a step does to an entity. It returns the position of the connection to leave by, among those of `out`. */
export type Action = (entity: Entity, outbox: Outbox) => number;

/** Prepares a component that acts on each entity and passes it on at once. */
export function prepareStep(
  setup: ComponentSetup,
  createAction: (context: ComponentContext) => Action,
): ComponentFactory {
  warnOfDrainedQueue(setup);
  return (context) => new Step(context, createAction(context));
}

function warnOfDrainedQueue(setup: ComponentSetup): void {
  const blocker = setup.outgoing("out").find(({ to }) => to?.canBlock)?.to;
  const queue = setup.incoming("in").find(({ from }) => from?.spec.type === "des.queue");
  if (!blocker || !queue) return;
  const message = `entities will wait for \`${blocker.id}\` in \`${setup.id}.held\`, and not in \`${queue.from?.id}\``;
  setup.model.problems.warn("pile-up", queue.path, message, `put \`${setup.id}\` before the queue`);
}

/**
 * Entities that come at one instant pass in single file, each entering once the one before has moved on or been
 * blocked, so that each sees what those before it did.
 */
class Step implements Component {
  private readonly in: Input;
  private readonly outs: readonly Output[];
  private readonly outbox: Outbox;
  private readonly count: StateCell;
  private entered = 0;
  private hasRefused = false;

  constructor(
    private readonly context: ComponentContext,
    private readonly act: Action,
  ) {
    this.in = context.input("in");
    this.outs = context.outputs("out");
    this.count = context.state("count");
    this.outbox = new Outbox(context);
  }

  start(): void {
    this.count.publish(0);
    this.context.state("held").publish(0);
  }

  receive(entity: Entity): boolean {
    const { outbox } = this;
    if (!outbox.isClear || this.in.wouldOvertake(entity)) {
      this.hasRefused = true;
      return false;
    }
    this.count.publish(++this.entered);
    const way = this.act(entity, outbox);
    if (way >= 0) outbox.send(this.outs[way], entity);
    return true;
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    this.outbox.delivered(transfer, wasBlocked, route);
    if (this.hasRefused === true) this.inviteNext();
  }

  blocked(transfer: number): void {
    this.outbox.blocked(transfer);
    if (this.hasRefused) this.inviteNext();
  }

  private inviteNext(): void {
    if (!this.outbox.isClear) return;
    this.hasRefused = false;
    this.in.reportReady();
  }
}

/** What an action returns when the entity goes on by the first connection. */
export const ONWARD = 0;
/** What an action returns when it has sent other entities in this one's place. */
export const REPLACED = -1;
