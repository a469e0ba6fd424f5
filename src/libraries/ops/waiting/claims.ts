import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Value } from "../../../kernel/value.ts";
import { Claim, UNUSED, WAITING } from "../resources/claim.ts";
import type { Line } from "./line.ts";
import type { LinePlan } from "./line-plan.ts";

/** Makes the claims of one line, keeps track of those that hold units, and reuses those that are over. */
export class Claims {
  /** By id, which is also the token of a claim's timers. */
  readonly all: Claim[] = [];
  readonly holders: Claim[] = [];
  private readonly spare: Claim[] = [];
  private readonly priority: Value | undefined;
  private readonly preempt: Value | undefined;

  constructor(
    private readonly line: Line,
    private readonly context: ComponentContext,
    { priority, needs }: LinePlan,
  ) {
    this.priority = priority && context.value(priority);
    this.preempt = needs.preempt && context.value(needs.preempt);
  }

  open(entity: Entity): Claim {
    const { line } = this;
    const claim = this.spare.pop() ?? this.add();
    claim.phase = WAITING;
    claim.entity = entity;
    claim.since = this.context.now;
    claim.ticket = line.allocator.nextTicket();
    claim.priority = this.priority === undefined ? 0 : this.priority.sample(entity);
    claim.rank = claim.priority;
    claim.mayPreempt = this.preempt !== undefined && this.preempt.sample(entity) !== 0;
    claim.wanted = line.needs.measure(entity);
    return claim;
  }

  addHolder(claim: Claim): void {
    claim.position = this.holders.push(claim) - 1;
  }

  removeHolder(claim: Claim): void {
    const last = this.holders.pop() as Claim;
    if (last === claim) return;
    this.holders[claim.position] = last;
    last.position = claim.position;
  }

  recycle(claim: Claim): void {
    claim.phase = UNUSED;
    this.spare.push(claim);
  }

  private add(): Claim {
    const claim = new Claim(this.line, this.all.length);
    this.all.push(claim);
    return claim;
  }
}
