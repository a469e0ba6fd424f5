import { closed, ref, Type } from "../../../document/schema.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { entrance, exit } from "../../common/ports.ts";
import { type Action, ONWARD, prepareStep, stepMarks, stepState } from "../flow/step.ts";
import { checkedAmount, componentNamed } from "../params.ts";
import type { Claim } from "./claim.ts";
import { Holdings } from "./holdings.ts";
import { type NeedsPlan, needsParams, prepareDemands } from "./needs.ts";
import type { Pool } from "./pool.ts";
import type { Resource } from "./resource.ts";

export const release = defineComponent(
  {
    name: "release",
    label: "Release",
    category: "Resources",
    description: "Gives back units that the passing entity has seized: by default, all of them.",
    ports: [entrance, exit],
    params: closed({
      resources: Type.Optional({
        ...needsParams.resources,
        description: "Only these units, by the id of each `ops.resource`.",
      }),
      seizedAt: Type.Optional(ref("identifier", { description: "Only units from the `ops.seize` with this id." })),
    }),
    state: [...stepState],
    emits: [],
    metadata: { osdl: { shape: "step", ...stepMarks } },
  },
  {
    prepare({ resources, seizedAt }, setup) {
      const demands = prepareDemands(resources, setup);
      const origin = seizedAt === undefined ? undefined : componentNamed(seizedAt, "ops.seize", "seizedAt", setup);
      return prepareStep(setup, (context) => releasing(context, demands, origin?.index));
    },
  },
);

function releasing(context: ComponentContext, demands: NeedsPlan["demands"], origin: number | undefined): Action {
  const { kernel, entities } = context;
  const holdings = kernel.shared(Holdings);
  const quantities = demands.map(({ quantity }) => context.value(quantity));
  const where = origin === undefined ? "" : ` from \`${kernel.plan.components[origin].id}\``;

  const giveBack = (entity: Entity, claims: readonly Claim[], pool: Pool, quantity: number): void => {
    const held = claims.reduce((units, claim) => units + claim.takenOf(pool), 0);
    if (quantity > held) {
      throw new Error(
        `${entities.nameOf(entity)} cannot release ${quantity} of \`${pool.id}\`: it holds ${held}${where}`,
      );
    }
    let left = quantity;
    for (const claim of claims) {
      const count = Math.min(left, claim.takenOf(pool));
      if (count > 0) claim.line.needs.give(claim, pool, count);
      left -= count;
    }
  };

  return (entity) => {
    const held = holdings.of(entity);
    const claims = origin === undefined ? held : held.filter(({ line }) => line.index === origin);
    if (demands.length === 0 && claims.length === 0) {
      throw new Error(`${entities.nameOf(entity)} holds nothing${where} to release`);
    }
    for (const [index, { resource }] of demands.entries()) {
      const quantity = checkedAmount(quantities[index].sample(entity), "a quantity of a resource", 0);
      giveBack(entity, claims, (kernel.component(resource) as Resource).pool, quantity);
    }
    for (const claim of claims) if (demands.length === 0 || claim.isEmpty) holdings.close(claim);
    for (const { line } of claims) line.allocator.serve();
    return ONWARD;
  };
}
