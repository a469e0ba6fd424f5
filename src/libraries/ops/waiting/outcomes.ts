import type { ComponentContext } from "../../../kernel/context.ts";
import { type Entity, NO_ENTITY } from "../../../kernel/entities.ts";
import { Gauged } from "../../../kernel/gauged.ts";
import type { StateCell } from "../../../kernel/state.ts";
import { Facts } from "../entities/facts.ts";
import { type ClassesPlan, Measure } from "../entities/measure.ts";

class Outcome {
  count = 0;

  constructor(readonly cell: StateCell) {}
}

/** Publishes how each wait at a line ends. */
export class Outcomes extends Gauged {
  private readonly facts: Facts;
  private readonly starts: Outcome;
  private readonly balks: Outcome;
  private readonly abandonments: Outcome;
  private readonly waitTime: Measure;
  private readonly balkedShare: Measure;
  private readonly abandonedShare: Measure;
  private latest: Outcome | undefined = undefined;

  constructor(
    context: ComponentContext,
    private readonly classes: ClassesPlan,
  ) {
    super();
    this.facts = context.kernel.shared(Facts);
    this.starts = new Outcome(context.state("started"));
    this.balks = new Outcome(context.state("balked"));
    this.abandonments = new Outcome(context.state("abandoned"));
    this.waitTime = new Measure(context, "waitTime", classes);
    this.balkedShare = new Measure(context, "balkedShare", classes);
    this.abandonedShare = new Measure(context, "abandonedShare", classes);
  }

  start(): void {
    // An entity's class cannot be worked out once it has gone.
    if (this.classes.length > 0) this.publishGauges();
    else
      this.startGauges([
        this.starts.cell,
        this.balks.cell,
        this.abandonments.cell,
        this.balkedShare.all,
        this.abandonedShare.all,
      ]);
  }

  /** @inline */
  started(entity: Entity, wait: number): void {
    this.note(entity, wait, this.starts);
    this.waitTime.publish(entity, wait);
  }

  balked(entity: Entity, wait: number): void {
    this.note(entity, wait, this.balks);
  }

  abandoned(entity: Entity, wait: number): void {
    this.note(entity, wait, this.abandonments);
  }

  protected publishGauges(): void {
    const { starts, balks, abandonments, latest } = this;
    starts.cell.publish(starts.count);
    balks.cell.publish(balks.count);
    abandonments.cell.publish(abandonments.count);
    if (latest) this.publishOne(latest, NO_ENTITY);
  }

  /** @inline */
  private note(entity: Entity, wait: number, outcome: Outcome): void {
    if (this.facts.includeWaits === true) this.facts.noteWait(entity, wait);
    outcome.count++;
    if (outcome !== this.latest) this.latest = outcome;
    if (this.areGaugesRead === true) this.publishOne(outcome, entity);
  }

  private publishOne(outcome: Outcome, entity: Entity): void {
    outcome.cell.publish(outcome.count);
    this.balkedShare.publish(entity, outcome === this.balks ? 1 : 0);
    this.abandonedShare.publish(entity, outcome === this.abandonments ? 1 : 0);
  }
}
