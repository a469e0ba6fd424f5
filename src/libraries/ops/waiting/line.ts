import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { RoutePlan } from "../../../kernel/plan.ts";
import type { Output } from "../../../kernel/ports.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Value } from "../../../kernel/value.ts";
import { type Departure, type Keeper, Outbox } from "../flow/outbox.ts";
import { Allocator } from "../resources/allocator.ts";
import { type Claim, HOLDING, INTERRUPTED, WAITING } from "../resources/claim.ts";
import { Needs, UNMET } from "../resources/needs.ts";
import type { Pool } from "../resources/pool.ts";
import { canPreempt, makeRoomFor } from "../resources/preemption.ts";
import { ClaimQueue } from "./claim-queue.ts";
import { Claims } from "./claims.ts";
import { Door } from "./door.ts";
import type { LinePlan } from "./line-plan.ts";
import { Outcomes } from "./outcomes.ts";
import { Standstill } from "./standstill.ts";

/**
 * The one way in which entities wait for units, hold them and lose them. A station, a seize and a gate are lines that
 * differ in what they do with an entity whose turn has come.
 */
export abstract class Line implements Component, Keeper {
  readonly index: number;
  readonly needs: Needs;
  readonly canPreempt: boolean;
  /** Those that have yet to start, and those that were interrupted. */
  readonly queue = new ClaimQueue();
  readonly claims: Claims;
  /** Absent if everybody who comes joins. */
  readonly door: Door | undefined;
  allocator: Allocator;
  /** Whether the allocator has it among those to serve. */
  isActive = false;
  /** Those in the queue that have yet to start. */
  waiting = 0;
  protected readonly out: Output;
  protected readonly outbox: Outbox;
  private readonly abandonedPort: Output | undefined;
  private readonly patience: Value | undefined;
  private readonly outcomes: Outcomes;
  private readonly waitingCell: StateCell;

  constructor(
    readonly context: ComponentContext,
    plan: LinePlan,
    servers?: Pool,
  ) {
    this.index = context.index;
    this.needs = new Needs(context, plan.needs, servers);
    this.allocator = servers?.allocator ?? new Allocator(context);
    this.out = context.output("out");
    this.abandonedPort = plan.patience && context.output("abandoned");
    this.outbox = new Outbox(context, this);
    this.canPreempt = plan.needs.preempt !== undefined;
    this.claims = new Claims(this, context, plan);
    this.patience = plan.patience && context.independentValue(plan.patience, "patience");
    this.outcomes = new Outcomes(context, plan.classes);
    this.waitingCell = context.state("waiting");
    const balked = context.outputs("balked").at(0);
    this.door = balked || plan.queueCapacity ? new Door(this, context, plan, balked) : undefined;
    context.kernel.shared(Standstill).add(this);
  }

  /** The claim whose turn is next. */
  get first(): Claim | undefined {
    return this.queue.first;
  }

  /** Whether those who wait may leave of their own accord. */
  get losesPatience(): boolean {
    return this.patience !== undefined && this.waiting > 0;
  }

  start(): void {
    this.allocator.addLine(this);
    this.needs.connect(this);
    for (const pool of this.needs.pools) this.allocator.merge(pool.allocator);
    this.outcomes.start();
    this.waitingCell.publish(0);
  }

  receive(entity: Entity): boolean {
    if (this.door !== undefined) return this.door.receive(entity);
    const claim = this.claims.open(entity);
    if (!this.startAtOnce(claim)) this.enqueue(claim);
    return true;
  }

  /** A claim's patience has run out. */
  timerFired(token: number): void {
    const claim = this.claims.all[token];
    if (claim === this.first) this.allocator.settleLater();
    this.queue.remove(claim);
    this.waitingCell.publish(--this.waiting);
    this.recount();
    this.outcomes.abandoned(claim.entity, this.context.now - claim.since);
    this.dismiss(claim, this.abandonedPort as Output);
    this.door?.inviteRefused();
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    this.outbox.delivered(transfer, wasBlocked, route);
  }

  blocked(transfer: number): void {
    this.outbox.blocked(transfer);
  }

  left({ token }: Departure): void {
    this.close(this.claims.all[token]);
    this.allocator.serve();
  }

  /** The alternative that a claim would take if it started now, or `UNMET`. */
  choose(claim: Claim): number {
    return this.needs.chooseNow(claim);
  }

  /** Whether a holder's units wear. */
  isUsing(_claim: Claim): boolean {
    return true;
  }

  /** Gives a claim in the queue its units. */
  callUp(claim: Claim, choice: number): void {
    this.queue.remove(claim);
    if (claim.phase === WAITING) this.waitingCell.publish(--this.waiting);
    if (this.patience !== undefined) this.context.timers.cancel(claim.patience);
    this.grant(claim, choice);
  }

  /** Takes a claim's units, and puts it back in the queue. */
  interrupt(claim: Claim): void {
    claim.task?.pause();
    this.dispossess(claim);
    claim.phase = INTERRUPTED;
    claim.since = this.context.now;
    // Work in hand goes on before new work begins, unless priorities may overrule that anyway.
    if (!this.allocator.hasPreemption) claim.rank = Number.POSITIVE_INFINITY;
    this.queue.add(claim);
    this.allocator.activate(this);
  }

  /** Ends a claim that holds units. The caller has the allocator serve. */
  close(claim: Claim): void {
    this.dispossess(claim);
    this.claims.recycle(claim);
    this.recount();
  }

  /** Starts a new claim if its turn is next and its units are free. @inline */
  startAtOnce(claim: Claim): boolean {
    const choice = this.isNext(claim) ? this.choose(claim) : UNMET;
    if (choice === UNMET) return false;
    this.grant(claim, choice);
    return true;
  }

  /** Starts a new claim if its turn is next and it can pre-empt others. */
  startByForce(claim: Claim): boolean {
    if (!claim.mayPreempt || !this.isNext(claim) || !canPreempt(claim)) return false;
    this.grant(claim, makeRoomFor(claim));
    this.allocator.serve();
    return true;
  }

  enqueue(claim: Claim): void {
    const { allocator, patience, queue } = this;
    queue.add(claim);
    this.waitingCell.publish(++this.waiting);
    if (patience !== undefined) {
      claim.patience = this.context.timers.after(patience.sampleDuration(claim.entity), claim.id);
    }
    this.recount();
    allocator.activate(this);
    // A new head may pre-empt, and the old one no longer saves up units that others could use.
    if (claim === queue.first && (queue.size > 1 || claim.mayPreempt)) allocator.serve();
  }

  balk(claim: Claim, port: Output): void {
    this.outcomes.balked(claim.entity, this.context.now - claim.since);
    this.dismiss(claim, port);
  }

  /** The claim has its units, for the first time. */
  protected abstract begin(claim: Claim): void;

  /** The claim has its units back. */
  protected resume(claim: Claim): void {
    claim.task?.proceed();
  }

  /** The number of claims that wait or hold may have changed. */
  protected recount(): void {}

  /** @inline */
  private isNext(claim: Claim): boolean {
    if (!this.allocator.isReady()) return false;
    const { first } = this.queue;
    return first === undefined || !first.precedes(claim);
  }

  private dismiss(claim: Claim, port: Output): void {
    this.outbox.send(port, claim.entity);
    this.claims.recycle(claim);
  }

  private grant(claim: Claim, choice: number): void {
    const isFirstTime = claim.phase === WAITING;
    claim.choice = choice;
    this.needs.take(claim);
    if (isFirstTime) this.outcomes.started(claim.entity, this.context.now - claim.since);
    claim.phase = HOLDING;
    claim.since = this.context.now;
    this.claims.addHolder(claim);
    if (isFirstTime) this.begin(claim);
    else this.resume(claim);
    this.recount();
  }

  /** @inline */
  private dispossess(claim: Claim): void {
    this.claims.removeHolder(claim);
    this.needs.giveAll(claim);
  }
}
