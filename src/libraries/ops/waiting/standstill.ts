import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { type Claim, INTERRUPTED } from "../resources/claim.ts";
import { Holdings } from "../resources/holdings.ts";
import { UNMET } from "../resources/needs.ts";
import type { Pool } from "../resources/pool.ts";
import type { Line } from "./line.ts";

/** A component that cannot take the next entity until those in other components have moved. */
interface Knot {
  /** The components that they wait for. */
  readonly awaits: Set<number>;
  /** When the last of them came to a stop. */
  since: number;
}

export function warnOfUnmetDemand(
  context: ComponentContext,
  entity: Entity,
  since: number,
  wanted: number,
  pool: Pick<Pool, "id" | "peak">,
): void {
  const name = context.entities.nameOf(entity);
  const demand = `${wanted} of \`${pool.id}\`, which never had more than ${pool.peak}`;
  context.warn("run.unmet", `${name} has waited at \`${context.id}\` since time ${since} for ${demand}`);
}

/**
 * Tells, at the end of a run, of entities that can never move again. A deadlock lasts, so looking then finds it and its
 * time, and costs nothing while the run goes on.
 */
export class Standstill {
  private readonly lines = new Map<number, Line>();
  /** The component that each blocked or waiting entity wants to get into or through, and since when it has waited. */
  private readonly waits = new Map<Entity, { readonly at: number; readonly since: number }>();
  /** For a component that is no line, the entities that it has sent and that are blocked. */
  private readonly backlogs = new Map<number, Entity[]>();

  constructor(private readonly kernel: Kernel) {}

  add(line: Line): void {
    this.lines.set(line.index, line);
  }

  report(): void {
    for (const line of this.lines.values()) this.reportExcess(line);
    this.findBlocked();
    // Those who queue are part of a deadlock only if they hold something meanwhile.
    if (this.lines.size > 0 && !this.kernel.shared(Holdings).isEmpty) this.findQueuing();
    if (this.waits.size > 0) this.reportCycle(this.findKnots());
  }

  private reportExcess({ first, needs, context }: Line): void {
    const isExcessive = (pool: Pool, wanted: number): boolean => wanted > pool.peak;
    if (!first || needs.choose(first, (pool, wanted) => !isExcessive(pool, wanted)) !== UNMET) return;
    const pool = needs.pools.find((each) => isExcessive(each, first.wantedOf(each))) as Pool;
    warnOfUnmetDemand(context, first.entity, first.since, first.wantedOf(pool), pool);
  }

  private findBlocked(): void {
    const { escrow } = this.kernel;
    for (const { entity, plan } of escrow.blocked()) {
      const line = this.lines.get(plan.to);
      if (line && (!line.door || line.door.hasRoom || line.losesPatience)) continue;
      this.waits.set(entity, { at: plan.to, since: 0 });
      if (this.lines.has(plan.from)) continue;
      if (!this.backlogs.get(plan.from)?.push(entity)) this.backlogs.set(plan.from, [entity]);
    }
    // A component with a timer pending may yet make room.
    for (const owner of this.backlogs.keys())
      if (this.kernel.contexts[owner].timers.arePending) this.backlogs.delete(owner);
  }

  private findQueuing(): void {
    for (const { index, queue, losesPatience } of this.lines.values()) {
      for (const { entity, phase, since } of queue) {
        if (phase === INTERRUPTED || !losesPatience) this.waits.set(entity, { at: index, since });
      }
    }
  }

  /** Takes every component that is waited for to be stuck, and then lets go of those that need not be. */
  private findKnots(): Map<number, Knot> {
    const stuck = new Set([...this.waits.values()].map(({ at }) => at));
    const knots = new Map<number, Knot>();
    const dependants = new Map<number, number[]>();
    const doubtful = [...stuck];
    for (let component = doubtful.pop(); component !== undefined; component = doubtful.pop()) {
      if (!stuck.has(component)) continue;
      const knot = this.knotAt(component, stuck);
      if (knot) {
        for (const other of knots.has(component) ? [] : knot.awaits) {
          if (!dependants.get(other)?.push(component)) dependants.set(other, [component]);
        }
        knots.set(component, knot);
      } else {
        stuck.delete(component);
        knots.delete(component);
        for (const dependant of dependants.get(component) ?? []) doubtful.push(dependant);
      }
    }
    return knots;
  }

  private knotAt(component: number, stuck: ReadonlySet<number>): Knot | undefined {
    const knot: Knot = { awaits: new Set(), since: 0 };
    const isStuck = (entity: Entity, since: number): boolean => {
      const wait = this.waits.get(entity);
      if (!wait || !stuck.has(wait.at)) return false;
      knot.awaits.add(wait.at);
      knot.since = Math.max(knot.since, since, wait.since);
      return true;
    };
    const isHeldUp = (claim: Claim): boolean => isStuck(claim.entity, claim.since);
    const line = this.lines.get(component);
    if (!line) return this.backlogs.get(component)?.every((entity) => isStuck(entity, 0)) ? knot : undefined;
    if (line.needs.pools.length === 0) return line.claims.holders.some(isHeldUp) ? knot : undefined;
    const willHave = (pool: Pool, wanted: number): boolean => {
      const held = pool.lines
        .flatMap(({ claims }) => claims.holders)
        .filter((claim) => claim.takenOf(pool) > 0 && isHeldUp(claim));
      return held.reduce((units, claim) => units - claim.takenOf(pool), pool.peak) >= wanted;
    };
    const next = line.first ?? line.door?.lastRefused;
    return next && line.needs.choose(next, willHave) === UNMET && knot.awaits.size > 0 ? knot : undefined;
  }

  private reportCycle(knots: ReadonlyMap<number, Knot>): void {
    if (knots.size === 0) return;
    const path = new Set<number>();
    let [component] = knots.keys();
    for (; !path.has(component); [component] = (knots.get(component) as Knot).awaits) path.add(component);
    const cycle = [...path].slice([...path].indexOf(component));
    const time = cycle.reduce((latest, each) => Math.max(latest, (knots.get(each) as Knot).since), 0);
    const { components } = this.kernel.plan;
    const names = [...cycle, component].map((each) => components[each].id).join(" -> ");
    const message = `deadlock at time ${time}: each of ${names} is held by entities that wait for the next`;
    this.kernel.diagnostics.push({ code: "run.deadlock", message, source: components[component].id, time });
  }
}
