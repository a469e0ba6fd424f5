import type { ScalarValue } from "../../document/types.ts";
import { mapped } from "../../kernel/arrays.ts";
import type { ComponentContext } from "../../kernel/context.ts";
import type { Entity } from "../../kernel/entities.ts";
import type { ScalarPlan } from "../../kernel/value-plan.ts";
import type { ComponentSetup, Connection } from "../../prepare/setup.ts";
import { weightsError } from "../../random/distributions.ts";

/** Chooses an outgoing connection, by its position, for an entity. */
export type Policy = (entity: Entity) => number;

type PolicyFactory = (context: ComponentContext) => Policy;

interface RoutingParams {
  readonly policy?: "random" | "roundRobin" | "shortestQueue" | "conditional";
  readonly weights?: readonly ScalarValue[];
  readonly conditions?: readonly string[];
}

export function preparePolicy(
  { policy, weights, conditions = [] }: RoutingParams,
  setup: ComponentSetup,
): PolicyFactory {
  const ways = setup.outgoing("out");
  for (const way of ways) refuseConnectionParams(way, setup);
  switch (policy) {
    case "roundRobin":
      return () => inTurn(ways.length);
    case "shortestQueue":
      return byShortestQueue(ways, setup);
    case "conditional":
      checkOnePerWay("conditions", conditions, ways, setup);
      return byCondition(conditions, setup);
    default:
      if (!weights)
        return ({ stream }) =>
          () =>
            stream.pick(ways.length);
      checkOnePerWay("weights", weights, ways, setup);
      return weights.every((weight) => typeof weight === "number")
        ? byFixedWeight(weights, setup)
        : byWeight(weights, setup);
  }
}

function inTurn(count: number): Policy {
  let last = -1;
  return () => {
    last = (last + 1) % count;
    return last;
  };
}

function byFixedWeight(weights: readonly number[], setup: ComponentSetup): PolicyFactory {
  const error = weightsError(weights);
  if (error) setup.error("invalid-weights", "weights", "the weights must have a positive, finite total");
  const shares = Float64Array.from(weights);
  const total = shares.reduce((sum, weight) => sum + weight, 0);
  return ({ stream }) =>
    () =>
      stream.weightedPick(shares, total);
}

function byWeight(weights: readonly ScalarValue[], setup: ComponentSetup): PolicyFactory {
  const operands = weights.map(
    (weight, way) => setup.number(weight, ["weights", way], setup.entityScope) as ScalarPlan,
  );
  return (context) => {
    const choice = context.value({ kind: "discrete", choices: [...weights.keys()], operands });
    return (entity) => choice.sample(entity);
  };
}

function byCondition(sources: readonly string[], setup: ComponentSetup): PolicyFactory {
  const plans = sources.map((source, index) => setup.expression(source, ["conditions", index], setup.entityScope));
  return (context) => {
    const conditions = mapped(plans, (plan) => context.value(plan));
    return (entity) => {
      for (let way = 0; way < conditions.length; way++) if (conditions[way].sample(entity) !== 0) return way;
      return conditions.length - 1;
    };
  };
}

function byShortestQueue(ways: readonly Connection[], setup: ComponentSetup): PolicyFactory {
  const { slotsByName } = setup.model.symbols;
  const slots = ways.map(({ to, path }) => {
    // A station has its queue and its servers in one, and counts both as `inside`.
    const slot = to && (slotsByName.get(`${to.id}.length`) ?? slotsByName.get(`${to.id}.inside`));
    if (to && slot === undefined) {
      const message = `\`${to.id}\` has no \`length\`, so \`${setup.id}\` always takes it for an empty queue`;
      setup.model.problems.warn("no-length", path, message, "connect it to queues or stations");
    }
    return slot;
  });
  return ({ kernel }) => {
    const lengths = slots.map((slot) => (slot === undefined ? undefined : kernel.state.cells[slot]));
    return () => {
      let shortest = 0;
      let least = Number.POSITIVE_INFINITY;
      for (let way = 0; way < slots.length; way++) {
        const length = lengths[way]?.value || 0;
        if (length >= least) continue;
        shortest = way;
        least = length;
      }
      return shortest;
    };
  };
}

/** Reports a list that should have one item for each outgoing connection and does not. */
function checkOnePerWay(
  name: string,
  list: readonly unknown[],
  ways: readonly Connection[],
  setup: ComponentSetup,
): void {
  if (ways.length === 0 || list.length === ways.length) return;
  const message = `\`${name}\` lists ${list.length}, but \`${setup.id}\` has ${ways.length} outgoing connection${ways.length === 1 ? "" : "s"}`;
  setup.error("route-count", name, message, "give one for each, in the order of `connections`");
}

/** Ignoring a weight on a connection would give a wrong answer in silence. */
function refuseConnectionParams({ spec, path }: Connection, setup: ComponentSetup): void {
  if (Object.keys(spec.params ?? {}).length === 0) return;
  const message = `\`${setup.id}\` does not read the params of its connections`;
  setup.model.problems.error("connection-params", [...path, "params"], message, "give the shares in its `weights`");
}
