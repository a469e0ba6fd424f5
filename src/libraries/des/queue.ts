import { choice, closed, ref, Type } from "../../document/schema.ts";
import type { Component } from "../../kernel/component.ts";
import type { ComponentContext } from "../../kernel/context.ts";
import { type Entities, type Entity, NO_ENTITY } from "../../kernel/entities.ts";
import type { Input, Output } from "../../kernel/ports.ts";
import { Ring } from "../../kernel/ring.ts";
import type { StateCell } from "../../kernel/state.ts";
import type { Value } from "../../kernel/value.ts";
import { defineComponent } from "../../prepare/library.ts";
import { entrance, exit } from "../common/ports.ts";
import { RankedLine } from "./ranked-line.ts";

export const queue = defineComponent(
  {
    name: "queue",
    label: "Queue",
    category: "Process",
    description:
      "A waiting line. It offers its first entity to the next component, and the entity waits until that accepts it. A full queue blocks arrivals until there is room.",
    ports: [entrance, exit],
    params: closed(
      {
        discipline: Type.Optional(
          choice(["fifo", "lifo", "priority"], {
            default: "fifo",
            description: "Who goes first: the oldest, the newest, or the highest priority.",
          }),
        ),
        capacity: Type.Optional(
          Type.Integer({ minimum: 1, description: "How many may wait; by default, any number." }),
        ),
        priority: Type.Optional(
          ref("expressionString", {
            description:
              "With the `priority` discipline: an entity's rank, worked out as it arrives. Ties go to the oldest.",
          }),
        ),
      },
      {
        if: { properties: { discipline: { const: "priority" } }, required: ["discipline"] },
        // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
        then: { required: ["priority"] },
        else: { not: { required: ["priority"] } },
      },
    ),
    state: [
      { id: "length", type: "integer", description: "Entities waiting." },
      { id: "waitTime", type: "number", description: "How long the last entity to leave had waited." },
    ],
    emits: [],
    metadata: {
      osdl: {
        shape: "queue",
        suggestedOutputs: { waitTime: ["summary"], length: ["summary", "timeseries"] },
        requiredPorts: ["out"],
        perEntityState: ["waitTime"],
        zeroUntilPublished: true,
      },
    },
  },
  {
    canBlock: ({ capacity }) => capacity !== undefined,
    prepare({ discipline = "fifo", capacity = Number.POSITIVE_INFINITY, priority }, setup) {
      const rank = priority === undefined ? undefined : setup.expression(priority, "priority", setup.entityScope);
      return (context) =>
        discipline === "fifo"
          ? new FifoQueue(context, capacity)
          : new RankedQueue(context, capacity, rank && context.value(rank));
    },
  },
);

/** What every queue does, whatever its order: limit, count and time those who wait. */
class WaitingRoom {
  /** How many wait, the entity on offer included. */
  size = 0;
  private readonly entities: Entities;
  private readonly in: Input;
  private readonly length: StateCell;
  private readonly waitTime: StateCell;
  private offeredSince = Number.NaN;

  constructor(
    private readonly context: ComponentContext,
    private readonly capacity: number,
  ) {
    this.entities = context.entities;
    this.in = context.input("in");
    this.length = context.state("length");
    this.waitTime = context.state("waitTime");
  }

  open(): void {
    this.length.publish(0);
  }

  get isFull(): boolean {
    return this.size >= this.capacity;
  }

  enter(entity: Entity): void {
    this.entities.markEntry(entity);
    this.length.publish(++this.size);
  }

  /** Notes the entity that is about to be offered, and returns it. */
  offer(entity: Entity): Entity {
    this.offeredSince = this.entities.enteredAt(entity);
    return entity;
  }

  /** The entity on offer has been accepted. */
  leave(): void {
    this.waitTime.publish(this.context.now - this.offeredSince);
    this.length.publish(--this.size);
    if (this.capacity !== Number.POSITIVE_INFINITY) this.in.reportReady();
  }
}

class FifoQueue implements Component {
  private readonly room: WaitingRoom;
  private readonly out: Output;
  /** Those behind the entity on offer. */
  private readonly line = new Ring();

  constructor(context: ComponentContext, capacity: number) {
    this.room = new WaitingRoom(context, capacity);
    this.out = context.output("out");
  }

  start(): void {
    this.room.open();
  }

  receive(entity: Entity): boolean {
    const { room } = this;
    if (room.isFull) return false;
    room.enter(entity);
    if (room.size === 1) this.out.send(room.offer(entity));
    else this.line.push(entity);
    return true;
  }

  delivered(): void {
    const { room } = this;
    room.leave();
    if (room.size > 0) this.out.send(room.offer(this.line.shift()));
  }
}

class RankedQueue implements Component {
  private readonly room: WaitingRoom;
  private readonly out: Output;
  /** Those behind the entity on offer. */
  private readonly line = new RankedLine();
  private arrivals = 0;
  private offered = NO_ENTITY;
  private isOfferBlocked = false;

  constructor(
    private readonly context: ComponentContext,
    capacity: number,
    /** Without one, the newest goes first. */
    private readonly priority: Value | undefined,
  ) {
    this.room = new WaitingRoom(context, capacity);
    this.out = context.output("out");
  }

  start(): void {
    this.room.open();
  }

  receive(entity: Entity): boolean {
    if (this.room.isFull) return false;
    this.line.push(entity, this.priority ? this.priority.sample(entity) : this.arrivals++);
    this.room.enter(entity);
    if (this.room.size === 1) this.out.send(this.offer(this.line.shift()));
    else this.improveOffer();
    return true;
  }

  blocked(): void {
    this.isOfferBlocked = true;
    this.improveOffer();
  }

  delivered(): void {
    this.room.leave();
    if (this.room.size > 0) this.out.send(this.offer(this.line.shift()));
  }

  /** Lets an entity that ranks higher pass a blocked one. It inherits the turn, or other queues would starve this one. */
  private improveOffer(): void {
    if (!this.isOfferBlocked || !this.line.outranksTaken) return;
    const passed = this.offered;
    this.context.replaceTransfer(passed, this.offer(this.line.exchange()));
  }

  private offer(entity: Entity): Entity {
    this.offered = entity;
    this.isOfferBlocked = false;
    return this.room.offer(entity);
  }
}
