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
      osdl: { shape: "queue", requiredPorts: ["out"], perEntityState: ["waitTime"], zeroUntilPublished: true },
    },
  },
  {
    canBlock: ({ capacity }) => capacity !== undefined,
    prepare({ discipline = "fifo", capacity = Number.POSITIVE_INFINITY, priority }, setup) {
      const rank = priority === undefined ? undefined : setup.expression(priority, "priority", setup.entityScope);
      return (context) => {
        const ranked = discipline === "fifo" ? undefined : new RankedLine();
        return new Queue(context, capacity, ranked, rank && context.value(rank));
      };
    },
  },
);

class Queue implements Component {
  private readonly entities: Entities;
  private readonly in: Input;
  private readonly out: Output;
  private readonly length: StateCell;
  private readonly waitTime: StateCell;
  /** Who waits, not counting the entity on offer: here when oldest goes first, and else in `ranked`. */
  private readonly line = new Ring();
  private readonly isBounded: boolean;
  private size = 0;
  private arrivals = 0;
  private offered = NO_ENTITY;
  private offeredSince = Number.NaN;
  private isOfferBlocked = false;

  constructor(
    private readonly context: ComponentContext,
    private readonly capacity: number,
    private readonly ranked: RankedLine | undefined,
    /** Without one, a ranked line puts the newest first. */
    private readonly priority: Value | undefined,
  ) {
    this.entities = context.entities;
    this.in = context.input("in");
    this.out = context.output("out");
    this.length = context.state("length");
    this.waitTime = context.state("waitTime");
    this.isBounded = Number.isFinite(capacity);
  }

  start(): void {
    this.length.publish(0);
  }

  receive(entity: Entity): boolean {
    if (this.isBounded && this.size >= this.capacity) return false;
    this.entities.markEntry(entity);
    if (this.ranked) this.ranked.push(entity, this.priority ? this.priority.sample(entity) : this.arrivals++);
    else this.line.push(entity);
    this.length.publish(++this.size);
    if (this.size === 1) this.offerFirst();
    else if (this.ranked) this.improveOffer(this.ranked);
    return true;
  }

  blocked(): void {
    this.isOfferBlocked = true;
    if (this.ranked) this.improveOffer(this.ranked);
  }

  delivered(): void {
    this.waitTime.publish(this.context.now - this.offeredSince);
    this.length.publish(--this.size);
    if (this.isBounded) this.in.reportReady();
    if (this.size > 0) this.offerFirst();
  }

  private offerFirst(): void {
    this.setOffer(this.ranked ? this.ranked.shift() : this.line.shift());
    this.out.send(this.offered);
  }

  /** Lets an entity that ranks higher pass a blocked one. It inherits the turn, or other queues would starve this one. */
  private improveOffer(ranked: RankedLine): void {
    if (!this.isOfferBlocked || !ranked.outranksTaken) return;
    const passed = this.offered;
    this.setOffer(ranked.exchange());
    this.context.replaceTransfer(passed, this.offered);
  }

  private setOffer(entity: Entity): void {
    this.offered = entity;
    this.offeredSince = this.entities.enteredAt(entity);
    this.isOfferBlocked = false;
  }
}
