import { checkWaits } from "../../../kernel/budgets.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Value } from "../../../kernel/value.ts";
import { Claim, HOLDING, UNUSED, WAITING } from "../resources/claim.ts";
import type { Line } from "./line.ts";
import type { LinePlan } from "./line-plan.ts";

/** Makes the claims of one line, keeps track of those that hold units, and reuses those that are over. */
export class Claims {
  /** By id, which is also the token of a claim's timers. */
  readonly all: Claim[] = [];
  /** How many hold units. */
  holding = 0;
  /** Those that do, if the line may have to find one to interrupt. */
  private readonly listedHolders: Claim[] | undefined;
  private firstSpare: Claim | undefined = undefined;
  private readonly priority: Value | undefined;
  private readonly preempt: Value | undefined;
  /** Whether one entity's claim may differ from the next one's. */
  private readonly vary: boolean;

  constructor(
    private readonly line: Line,
    private readonly context: ComponentContext,
    { priority, needs }: LinePlan,
  ) {
    this.priority = priority && context.value(priority);
    this.preempt = needs.preempt && context.value(needs.preempt);
    this.listedHolders = line.needs.canBeTakenAway ? [] : undefined;
    this.vary = priority !== undefined || line.needs.canBeTakenAway;
  }

  get holders(): readonly Claim[] {
    return this.listedHolders ?? this.all.filter(({ phase }) => phase === HOLDING);
  }

  /** @inline */
  open(entity: Entity): Claim {
    const claim = this.firstSpare ?? this.add();
    this.firstSpare = claim.next;
    claim.phase = WAITING;
    claim.entity = entity;
    claim.since = this.context.now;
    claim.ticket = this.line.allocator.nextTicket();
    if (this.vary === true) this.particularize(claim);
    return claim;
  }

  /** @inline */
  addHolder(claim: Claim): void {
    this.holding++;
    if (this.listedHolders !== undefined) claim.position = this.listedHolders.push(claim) - 1;
  }

  /** @inline */
  removeHolder(claim: Claim): void {
    this.holding--;
    if (this.listedHolders !== undefined) unlist(claim, this.listedHolders);
  }

  /** @inline */
  recycle(claim: Claim): void {
    claim.phase = UNUSED;
    claim.next = this.firstSpare;
    this.firstSpare = claim;
  }

  private particularize(claim: Claim): void {
    const { entity } = claim;
    claim.priority = this.priority === undefined ? 0 : this.priority.sample(entity);
    claim.rank = claim.priority;
    claim.mayPreempt = this.preempt !== undefined && this.preempt.sample(entity) !== 0;
    claim.wanted = this.line.needs.measure(entity);
  }

  private add(): Claim {
    checkWaits(this.all.length, this.context.kernel.settings.budgets, this.context.index);
    const claim = new Claim(this.line, this.all.length, this.line.needs.latest);
    this.all.push(claim);
    return claim;
  }
}

function unlist(claim: Claim, holders: Claim[]): void {
  const last = holders.pop() as Claim;
  if (last === claim) return;
  holders[claim.position] = last;
  last.position = claim.position;
}
