import type { ComponentContext } from "../../../kernel/context.ts";
import type { StateCell } from "../../../kernel/state.ts";
import { Facts } from "../entities/facts.ts";
import { type ClassesPlan, Measure } from "../entities/measure.ts";
import type { Claim } from "../resources/claim.ts";

/** Publishes how each wait at a line ends. */
export class Outcomes {
  private readonly facts: Facts;
  private readonly starts: StateCell;
  private readonly balks: StateCell;
  private readonly abandonments: StateCell;
  private readonly waitTime: Measure;
  private readonly balkedShare: Measure;
  private readonly abandonedShare: Measure;

  constructor(
    private readonly context: ComponentContext,
    classes: ClassesPlan,
  ) {
    this.facts = context.kernel.shared(Facts);
    this.starts = context.state("started");
    this.balks = context.state("balked");
    this.abandonments = context.state("abandoned");
    this.waitTime = new Measure(context, "waitTime", classes);
    this.balkedShare = new Measure(context, "balkedShare", classes);
    this.abandonedShare = new Measure(context, "abandonedShare", classes);
  }

  start(): void {
    for (const count of [this.starts, this.balks, this.abandonments]) count.publish(0);
  }

  started(claim: Claim): void {
    this.note(claim, this.starts);
    this.waitTime.publish(claim.entity, this.context.now - claim.since);
  }

  balked(claim: Claim): void {
    this.note(claim, this.balks);
  }

  abandoned(claim: Claim): void {
    this.note(claim, this.abandonments);
  }

  private note({ entity, since }: Claim, count: StateCell): void {
    this.facts.noteWait(entity, this.context.now - since);
    count.publish(count.value + 1);
    this.balkedShare.publish(entity, count === this.balks ? 1 : 0);
    this.abandonedShare.publish(entity, count === this.abandonments ? 1 : 0);
  }
}
