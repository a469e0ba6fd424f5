import { choice, type closed, dictionary, ref, type Static, Type } from "../../../document/schema.ts";
import { patterns } from "../../../document/schemas/names.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Value } from "../../../kernel/value.ts";
import type { ValuePlan } from "../../../kernel/value-plan.ts";
import type { ComponentSetup } from "../../../prepare/setup.ts";
import { checkedAmount, componentNamed, prepareAmount } from "../params.ts";
import type { Line } from "../waiting/line.ts";
import type { Claim } from "./claim.ts";
import type { Pool } from "./pool.ts";
import { ceilingOf } from "./pool-plan.ts";
import type { Resource } from "./resource.ts";

export const needsParams = {
  resources: dictionary(ref("scalarValue"), {
    minProperties: 1,
    propertyNames: { pattern: patterns.identifier },
    description: "The units that an entity needs, by the id of each `ops.resource`. They are taken all at once.",
  }),
  take: Type.Optional(
    choice(["all", "any"], {
      default: "all",
      description: "Whether it needs all those resources, or the first of them that has the units free.",
    }),
  ),
  preempt: Type.Optional(
    Type.Union([Type.Boolean(), ref("scalarValue")], {
      default: false,
      description: "Whether an entity may interrupt work of lower priority to get its units.",
    }),
  ),
};

type NeedsSpec = Partial<Static<ReturnType<typeof closed<typeof needsParams>>>>;

export interface NeedsPlan {
  readonly demands: readonly { readonly resource: number; readonly quantity: ValuePlan }[];
  readonly takesAny: boolean;
  readonly preempt: ValuePlan | undefined;
}

export const NO_NEEDS: NeedsPlan = { demands: [], takesAny: false, preempt: undefined };

/** Resolves a `resources` param. */
export function prepareDemands(resources: NeedsSpec["resources"], setup: ComponentSetup): NeedsPlan["demands"] {
  return Object.entries(resources ?? {}).flatMap(([id, quantity]) => {
    const place = ["resources", id];
    const resource = componentNamed(id, "ops.resource", place, setup);
    const ceiling = resource ? ceilingOf(resource.params) : Number.POSITIVE_INFINITY;
    if (typeof quantity === "number" && quantity > ceiling) {
      const message = `this asks for ${quantity} of \`${id}\`, which never has more than ${ceiling}`;
      setup.error("excess-demand", place, message, "ask for fewer, or give it more units");
    }
    const plan = prepareAmount(quantity, place, 0, setup, setup.entityScope);
    return resource ? { resource: resource.index, quantity: plan } : [];
  });
}

export function prepareNeeds({ resources, take, preempt = false }: NeedsSpec, setup: ComponentSetup): NeedsPlan {
  return {
    demands: prepareDemands(resources, setup),
    takesAny: take === "any" && resources !== undefined,
    preempt: preempt === false ? undefined : setup.number(preempt, "preempt", setup.entityScope),
  };
}

/** Stands for the choice of a pool where there is no choosing, and where no choice would do. */
export const NO_CHOICE = -1;
export const UNMET = -2;

/** What the claims of one line ask of which pools. */
export class Needs {
  readonly pools: Pool[] = [];
  /** Every pool before this one is needed. Of the rest, one is. */
  readonly firstAlternative: number;
  private readonly quantities: Value[];

  /** `servers` is the line's own pool, of which each claim needs one unit. */
  constructor(
    private readonly context: ComponentContext,
    private readonly plan: NeedsPlan,
    private readonly servers?: Pool,
  ) {
    const own: ValuePlan[] = servers ? [{ kind: "literal", value: 1 }] : [];
    this.quantities = [...own, ...plan.demands.map(({ quantity }) => quantity)].map((each) => context.value(each));
    this.firstAlternative = plan.takesAny ? own.length : this.quantities.length;
  }

  /** Call once every component exists. */
  connect(line: Line): void {
    const { pools, servers, context } = this;
    if (servers) pools.push(servers);
    for (const { resource } of this.plan.demands) pools.push((context.kernel.component(resource) as Resource).pool);
    for (const [index, pool] of pools.entries()) {
      const { plan } = this.quantities[index];
      pool.lines.push(line);
      pool.hasBulkOrders ||= plan.kind !== "literal" || plan.value !== 1;
    }
  }

  /** Works out what a new claim wants. */
  measure(claim: Claim): void {
    const { pools, quantities } = this;
    for (let index = 0; index < pools.length; index++) {
      const wanted = quantities[index].sample(claim.entity);
      claim.wanted[index] = wanted === 1 ? 1 : this.checked(wanted, index, claim);
    }
  }

  /** The alternative that a claim would take, if `canHave` says that it can have all it needs. */
  choose(claim: Claim, canHave: (pool: Pool, wanted: number, claim: Claim) => boolean): number {
    const { pools, firstAlternative } = this;
    const { wanted } = claim;
    for (let index = 0; index < firstAlternative; index++) {
      if (wanted[index] > 0 && !canHave(pools[index], wanted[index], claim)) return UNMET;
    }
    if (firstAlternative === pools.length) return NO_CHOICE;
    let choice = NO_CHOICE;
    for (let index = firstAlternative; index < pools.length; index++) {
      if (wanted[index] === 0) continue;
      if (canHave(pools[index], wanted[index], claim)) return index;
      choice = UNMET;
    }
    return choice;
  }

  take(claim: Claim, choice: number): void {
    const { pools, firstAlternative } = this;
    for (let index = 0; index < pools.length; index++) {
      const count = index < firstAlternative || index === choice ? claim.wanted[index] : 0;
      claim.taken[index] = count;
      if (count > 0) pools[index].take(claim, count);
    }
  }

  give(claim: Claim, pool: Pool, count: number): void {
    const index = this.pools.indexOf(pool);
    claim.taken[index] -= count;
    claim.wanted[index] -= count;
    pool.give(claim, count);
  }

  /** The claim still wants what it gives back. */
  giveAll(claim: Claim): void {
    const { pools } = this;
    for (let index = 0; index < pools.length; index++) {
      if (claim.taken[index] > 0) pools[index].give(claim, claim.taken[index]);
      claim.taken[index] = 0;
    }
  }

  private checked(wanted: number, index: number, claim: Claim): number {
    const { id, ceiling } = this.pools[index];
    checkedAmount(wanted, "a quantity of a resource", 0);
    if (wanted <= ceiling || index >= this.firstAlternative) return wanted;
    const name = this.context.entities.nameOf(claim.entity);
    throw new Error(`${name} asks for ${wanted} of \`${id}\`, which never has more than ${ceiling}`);
  }
}

/** Whether the units are free, and nobody whose turn comes earlier is saving up for more of them. */
export function isAvailable(pool: Pool, wanted: number, claim: Claim): boolean {
  if (wanted > pool.free) return false;
  if (!pool.hasBulkOrders) return true;
  for (const { first } of pool.lines) {
    const rival = first?.precedes(claim) ? first.wantedOf(pool) : 0;
    if (rival > pool.free && rival <= pool.capacity) return false;
  }
  return true;
}
