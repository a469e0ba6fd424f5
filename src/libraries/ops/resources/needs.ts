import { choice, type closed, dictionary, ref, type Static, Type } from "../../../document/schema.ts";
import { mapped } from "../../../kernel/arrays.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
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
    propertyNames: ref("identifier"),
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
  /** Whether anything might interrupt a claim that holds its units. */
  readonly canBeTakenAway: boolean;
  /** What the last entity wanted. */
  latest: readonly number[];
  /** Of the pools that follow the line's own. */
  private readonly quantities: Value[];
  /** The line's own pool, if it needs no other. That is the usual case, and is kept short. */
  private readonly soleServers: Pool | undefined;

  /** `servers` is the line's own pool, of which each claim needs one unit. */
  constructor(
    private readonly context: ComponentContext,
    private readonly plan: NeedsPlan,
    private readonly servers?: Pool,
  ) {
    const { demands, preempt, takesAny } = plan;
    const own = servers ? 1 : 0;
    this.quantities = mapped(demands, ({ quantity }) => context.value(quantity));
    this.soleServers = demands.length === 0 ? servers : undefined;
    this.latest = new Array<number>(own + demands.length).fill(1);
    this.firstAlternative = takesAny ? own : own + demands.length;
    this.canBeTakenAway = demands.length > 0 || preempt !== undefined || servers?.mayInterrupt === true;
  }

  /** Call once every component exists. */
  connect(line: Line): void {
    const { pools, servers, context } = this;
    if (servers) pools.push(servers);
    for (const { resource, quantity } of this.plan.demands) {
      const { pool } = context.kernel.component(resource) as Resource;
      pool.hasBulkOrders ||= quantity.kind !== "literal" || quantity.value !== 1;
      pools.push(pool);
    }
    for (const pool of pools) pool.lines.push(line);
  }

  /** What an entity wants of each pool. */
  measure(entity: Entity): readonly number[] {
    const { quantities } = this;
    const own = this.servers === undefined ? 0 : 1;
    for (let index = own; index < this.pools.length; index++) {
      const wanted = quantities[index - own].sample(entity);
      if (wanted !== this.latest[index] || wanted > this.pools[index].ceiling) this.revise(index, wanted, entity);
    }
    return this.latest;
  }

  /** The alternative that a claim would take if it started now, or `UNMET`. */
  chooseNow(claim: Claim): number {
    if (this.soleServers === undefined) return this.choose(claim, isAvailable);
    return this.soleServers.free > 0 ? NO_CHOICE : UNMET;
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

  /** The units of one pool that go with a claim's choice. */
  shareOf(claim: Claim, index: number): number {
    return index < this.firstAlternative || index === claim.choice ? claim.wanted[index] : 0;
  }

  take(claim: Claim): void {
    if (this.soleServers !== undefined) this.soleServers.take(claim, 1);
    else this.takeEach(claim);
  }

  /** The claim no longer wants what it gives back. */
  give(claim: Claim, pool: Pool, count: number): void {
    claim.wanted = claim.wanted.with(this.pools.indexOf(pool), claim.wantedOf(pool) - count);
    pool.give(claim, count);
  }

  /** The claim still wants what it gives back. */
  giveAll(claim: Claim): void {
    if (this.soleServers !== undefined) this.soleServers.give(claim, 1);
    else this.giveEach(claim);
  }

  private takeEach(claim: Claim): void {
    const { pools } = this;
    for (let index = 0; index < pools.length; index++) pools[index].take(claim, this.shareOf(claim, index));
  }

  private giveEach(claim: Claim): void {
    const { pools } = this;
    for (let index = 0; index < pools.length; index++) pools[index].give(claim, this.shareOf(claim, index));
  }

  private revise(index: number, wanted: number, entity: Entity): void {
    const { id, ceiling } = this.pools[index];
    // One unit may be asked of a pool that has none, so that a sweep can begin at 0.
    if (wanted > Math.max(ceiling, 1) && index < this.firstAlternative) {
      const name = this.context.entities.nameOf(entity);
      throw new Error(`${name} asks for ${wanted} of \`${id}\`, which never has more than ${ceiling}`);
    }
    this.latest = this.latest.with(index, checkedAmount(wanted, "a quantity of a resource", 0));
  }
}

/** Whether the units are free, and nobody whose turn comes earlier is saving up for more of them. */
function isAvailable(pool: Pool, wanted: number, claim: Claim): boolean {
  if (wanted > pool.free) return false;
  if (!pool.hasBulkOrders) return true;
  for (const { first } of pool.lines) {
    const rival = first?.precedes(claim) ? first.wantedOf(pool) : 0;
    if (rival > pool.free && rival <= pool.capacity) return false;
  }
  return true;
}
