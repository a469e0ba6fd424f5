import type { ComponentContext } from "../../../kernel/context.ts";
import { NO_TIMER, type Timer } from "../../../kernel/timers.ts";
import type { Value } from "../../../kernel/value.ts";
import type { Claim } from "./claim.ts";
import type { FailurePlan } from "./pool-plan.ts";

/** Each unit that can break down has a record and a timer. */
const MOST_UNITS = 1_000_000;

/** The token of the first unit's timers. The others count down from it. */
const FIRST_TOKEN = -2;

/** One unit of a pool that breaks down. */
export class Unit {
  isDown = false;
  isOnShift = false;
  holder: Claim | undefined = undefined;
  /** The time that it has left before it fails, as of when it last stopped ageing. */
  private life: number;
  private failsAt = 0;
  private timer: Timer = NO_TIMER;

  constructor(
    readonly owner: Breakdowns,
    private readonly context: ComponentContext,
    private readonly token: number,
  ) {
    this.life = owner.sampleLife();
  }

  /** Starts or stops the clock that runs toward its next failure. */
  setAgeing(isAgeing: boolean): void {
    const { timers, now } = this.context;
    if (this.isDown || isAgeing === (this.timer !== NO_TIMER)) return;
    if (isAgeing) {
      this.failsAt = now + this.life;
      this.timer = timers.at(this.failsAt, this.token);
    } else if (this.failsAt > now) {
      this.life = this.failsAt - now;
      timers.cancel(this.timer);
      this.timer = NO_TIMER;
    }
  }

  /** Its holder keeps it without using it. */
  rest(): void {
    this.setAgeing(this.owner.agesWhenIdle);
  }

  fail(repairTime: number): void {
    this.isDown = true;
    this.timer = NO_TIMER;
    this.context.timers.after(repairTime, this.token);
  }

  mend(): void {
    this.isDown = false;
    this.life = this.owner.sampleLife();
  }
}

/** The units of a pool, each of which fails and is repaired on its own. A repair goes on outside the shift. */
export class Breakdowns {
  readonly agesWhenIdle: boolean;
  /** Units on shift that are down. */
  down = 0;
  private readonly timeToFailure: Value;
  private readonly repairTime: Value;
  private readonly units: Unit[] = [];
  /** Units on shift that are sound and that nobody holds, longest idle first. */
  private readonly idle = new Set<Unit>();
  /** Units that are down in somebody's hands. */
  private readonly brokenInUse = new Set<Unit>();
  private onShift = 0;
  private capacity = 0;

  constructor(
    private readonly context: ComponentContext,
    plan: FailurePlan,
    private readonly changed: () => void,
  ) {
    this.agesWhenIdle = plan.agesWhenIdle;
    this.timeToFailure = context.independentValue(plan.timeToFailure, "timeToFailure");
    this.repairTime = context.independentValue(plan.repairTime, "repairTime");
  }

  get free(): number {
    return this.idle.size - (this.onShift - this.capacity);
  }

  sampleLife(): number {
    return this.timeToFailure.sampleDuration();
  }

  /** The claims that hold a unit which is down. */
  stricken(): Claim[] {
    return [...this.brokenInUse].flatMap((unit) => unit.holder ?? []);
  }

  /** Broken units are the first to go off shift, and the last to come on. Busy ones go when they are given back. */
  resize(capacity: number): void {
    const { units, context } = this;
    if (capacity > MOST_UNITS)
      throw new Error(`a pool that breaks down may have up to ${MOST_UNITS} units, not ${capacity}`);
    this.capacity = capacity;
    while (units.length < capacity) units.push(new Unit(this, context, FIRST_TOKEN - units.length));
    const isGrowing = this.onShift < capacity;
    for (const isDown of [!isGrowing, isGrowing]) {
      for (const unit of units) {
        if (this.onShift === capacity) return;
        if (unit.isDown === isDown && unit.isOnShift !== isGrowing && !unit.holder) this.setOnShift(unit, isGrowing);
      }
    }
  }

  lend(claim: Claim, count: number): void {
    let left = count;
    for (const unit of this.idle) {
      if (left-- === 0) return;
      unit.holder = claim;
      claim.units ??= [];
      claim.units.push(unit);
      this.file(unit);
    }
  }

  takeBack(claim: Claim, count: number): void {
    const { units = [] } = claim;
    for (let index = units.length - 1, left = count; left > 0; index--) {
      const unit = units[index];
      if (unit.owner !== this) continue;
      left--;
      units.splice(index, 1);
      unit.holder = undefined;
      if (this.onShift > this.capacity) this.setOnShift(unit, false);
      else this.file(unit);
    }
  }

  timerFired(token: number): void {
    const unit = this.units[FIRST_TOKEN - token];
    if (unit.isDown) unit.mend();
    else unit.fail(this.repairTime.sampleDuration());
    if (unit.isOnShift) this.down += unit.isDown ? 1 : -1;
    this.file(unit);
    if (unit.holder && !unit.holder.line.isUsing(unit.holder)) unit.rest();
    this.changed();
  }

  private setOnShift(unit: Unit, isOnShift: boolean): void {
    const change = isOnShift ? 1 : -1;
    unit.isOnShift = isOnShift;
    this.onShift += change;
    if (unit.isDown) this.down += change;
    this.file(unit);
  }

  /** Brings the sets, and the unit's clock, into line with how it stands. */
  private file(unit: Unit): void {
    const { isDown, isOnShift, holder } = unit;
    if (isOnShift && !isDown && !holder) this.idle.add(unit);
    else this.idle.delete(unit);
    if (isDown && holder) this.brokenInUse.add(unit);
    else this.brokenInUse.delete(unit);
    unit.setAgeing(isOnShift && (this.agesWhenIdle || holder !== undefined));
  }
}
