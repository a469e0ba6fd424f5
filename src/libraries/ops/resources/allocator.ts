import type { Activity } from "../../../kernel/activity.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import { Instant } from "../flow/instant.ts";
import type { Line } from "../waiting/line.ts";
import type { Claim } from "./claim.ts";
import { UNMET } from "./needs.ts";
import type { Pool } from "./pool.ts";
import { canPreempt, makeRoomFor } from "./preemption.ts";

/** Hands out the units of pools to the lines that share them, directly or through one another. */
export class Allocator {
  /** Whether something has changed that will be dealt with when the present instant is quiet. Nothing starts till then. */
  isUnsettled = false;
  hasPreemption = false;
  /** The lines where somebody waits, or that have refused somebody. */
  private readonly active: Line[] = [];
  private readonly lines: Line[] = [];
  private readonly pools: Pool[] = [];
  private readonly restless: Pool[] = [];
  private readonly activity: Activity;
  private tickets = 0;

  constructor(private readonly context: ComponentContext) {
    this.activity = context.kernel.activity;
  }

  addPool(pool: Pool): void {
    pool.allocator = this;
    this.pools.push(pool);
    if (pool.isRestless) this.restless.push(pool);
  }

  addLine(line: Line): void {
    line.allocator = this;
    this.lines.push(line);
    this.hasPreemption ||= line.canPreempt;
  }

  /** Returns the one allocator that now stands for both. */
  merge(other: Allocator): Allocator {
    if (other === this) return this;
    if (other.lines.length + other.pools.length > this.lines.length + this.pools.length) return other.merge(this);
    for (const pool of other.pools) this.addPool(pool);
    for (const line of other.lines) this.addLine(line);
    return this;
  }

  /** A place in the order of arrival at any of its lines. */
  nextTicket(): number {
    return this.tickets++;
  }

  activate(line: Line): void {
    if (line.isActive === true) return;
    line.isActive = true;
    this.active.push(line);
  }

  /** Whether units may be handed out now. */
  isReady(): boolean {
    if (this.restless.length > 0) this.refreshPools();
    return this.isUnsettled === false;
  }

  /** Starts whoever can start. */
  serve(): void {
    if (this.active.length === 0 || !this.isReady()) return;
    if (this.lines.length === 1) this.startFrom(this.lines[0]);
    else this.startInTurn();
    if (this.hasPreemption === true && this.nextPreemptor()) this.settleLater();
  }

  /** Interrupts, pre-empts and serves, once everything else at this instant has happened. */
  settleLater(): void {
    if (this.isUnsettled) return;
    this.isUnsettled = true;
    this.context.kernel.shared(Instant).whenQuiet(this.context.index, () => this.settle());
  }

  private refreshPools(): void {
    const { restless } = this;
    for (let index = 0; index < restless.length; index++) restless[index].refresh();
  }

  private settle(): void {
    this.isReady();
    for (const pool of this.pools) pool.shed();
    this.startInTurn();
    for (let claim = this.nextPreemptor(); claim; claim = this.nextPreemptor()) {
      this.activity.blame(claim.line.index);
      claim.line.callUp(claim, makeRoomFor(claim));
      this.startInTurn();
    }
    this.isUnsettled = false;
  }

  /** The usual case: with one line there is nothing to compare. */
  private startFrom(line: Line): void {
    const { activity } = this;
    const { queue } = line;
    const { callback } = activity;
    for (let claim = queue.first; claim !== undefined; claim = queue.first) {
      activity.blame(line.index);
      const choice = line.choose(claim);
      if (choice === UNMET) break;
      line.callUp(claim, choice);
    }
    activity.callback = callback;
    if (line.door !== undefined) line.door.inviteRefused();
  }

  /** Of the claims at the head of their lines that can start, the one whose turn is earliest does, until none can. */
  private startInTurn(): void {
    const { active, activity } = this;
    const caller = activity.component;
    for (;;) {
      let next: Claim | undefined;
      let nextChoice = UNMET;
      for (let index = 0; index < active.length; index++) {
        const { first } = active[index];
        if (!first || next?.precedes(first)) continue;
        activity.blame(first.line.index);
        const choice = first.line.choose(first);
        if (choice === UNMET) continue;
        next = first;
        nextChoice = choice;
      }
      if (!next) break;
      activity.blame(next.line.index);
      next.line.callUp(next, nextChoice);
    }
    activity.blame(caller);
    this.inviteRefused();
  }

  private inviteRefused(): void {
    const { active } = this;
    let kept = 0;
    for (let index = 0; index < active.length; index++) {
      const line = active[index];
      line.door?.inviteRefused();
      line.isActive = line.first !== undefined;
      if (line.isActive) active[kept++] = line;
    }
    while (active.length > kept) active.pop();
  }

  private nextPreemptor(): Claim | undefined {
    let next: Claim | undefined;
    for (const { first } of this.active) if (first && !next?.precedes(first) && canPreempt(first)) next = first;
    return next;
  }
}
