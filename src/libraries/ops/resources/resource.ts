import { closed, ref, Type } from "../../../document/schema.ts";
import type { Component } from "../../../kernel/component.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { Pool } from "./pool.ts";
import { poolMarks, poolParams, poolState, preparePool } from "./pool-plan.ts";

export const resource = defineComponent(
  {
    name: "resource",
    label: "Resource",
    category: "Resources",
    description: "A pool of like units, such as nurses or beds, that stations and seize steps share.",
    ports: [],
    params: closed({
      capacity: Type.Optional(
        ref("scalarValue", { default: 1, description: "How many units it has, followed as it changes. It may be 0." }),
      ),
      ...poolParams,
    }),
    state: [...poolState],
    emits: [],
    metadata: {
      osdl: {
        shape: "resource",
        starterParams: { capacity: 1 },
        wholeParams: ["capacity"],
        suggestedOutputs: { utilization: ["summary"] },
        zeroUntilPublished: true,
        ...poolMarks,
      },
    },
  },
  {
    prepare(params, setup) {
      const plan = preparePool(params, "capacity", setup);
      return (context) => new Resource(new Pool(context, plan));
    },
  },
);

export class Resource implements Component {
  constructor(readonly pool: Pool) {}

  start(): void {
    this.pool.start();
  }

  timerFired(token: number): void {
    this.pool.timerFired(token);
  }
}
