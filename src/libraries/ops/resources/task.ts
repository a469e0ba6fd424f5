import { choice, type Static, Type } from "../../../document/schema.ts";
import { NO_TIMER, type Timer } from "../../../kernel/calendar.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import { type Entity, NO_ENTITY } from "../../../kernel/entities.ts";
import type { Value } from "../../../kernel/value.ts";

export const interruptionParam = Type.Optional(
  choice(["resume", "restart", "resample"], {
    default: "resume",
    description:
      "How interrupted work goes on: with the time that was left, with the whole time again, or with a new time.",
  }),
);

export type Continuation = Static<typeof interruptionParam>;

/** Work that takes time, and that stands still while any units it needs have been taken away. */
export class Task {
  /** Whether it has begun and not ended. Only then can units be taken from it. */
  isUnderway = false;
  dueAt = 0;
  private entity = NO_ENTITY;
  private length = 0;
  private remaining = 0;
  private timer: Timer = NO_TIMER;
  private pauses = 0;

  constructor(
    private readonly context: ComponentContext,
    /** What the component's `timerFired` gets when the work is done. */
    private readonly token: number,
    private readonly duration: Value,
    private readonly continuation: Continuation,
  ) {}

  begin(entity: Entity): void {
    this.entity = entity;
    this.isUnderway = true;
    this.length = Math.max(this.duration.sample(entity), 0);
    this.remaining = this.length;
    this.setTimer();
  }

  end(): void {
    this.isUnderway = false;
    this.pauses = 0;
  }

  pause(): void {
    if (this.pauses++ > 0) return;
    this.context.timers.cancel(this.timer);
    this.remaining = this.continuation === "restart" ? this.length : this.dueAt - this.context.now;
  }

  proceed(): void {
    if (--this.pauses > 0) return;
    if (this.continuation === "resample") this.begin(this.entity);
    else this.setTimer();
  }

  private setTimer(): void {
    this.dueAt = this.context.now + this.remaining;
    this.timer = this.context.timers.at(this.dueAt, this.token);
  }
}
