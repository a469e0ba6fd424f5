import { choice, type Static, Type } from "../../../document/schema.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import { type Entity, NO_ENTITY } from "../../../kernel/entities.ts";
import { NO_TIMER, type Timer } from "../../../kernel/timers.ts";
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
  private token = 0;
  private dueAt = 0;
  private entity = NO_ENTITY;
  private length = 0;
  private remaining = 0;
  private timer: Timer = NO_TIMER;
  private pauses = 0;

  constructor(
    private readonly context: ComponentContext,
    private readonly duration: Value,
    private readonly continuation: Continuation,
  ) {}

  /** The component's `timerFired` gets `token` when the work is done. */
  begin(entity: Entity, token: number): void {
    this.entity = entity;
    this.token = token;
    this.pauses = 0;
    this.length = this.duration.sampleDuration(entity);
    this.remaining = this.length;
    this.setTimer();
  }

  pause(): void {
    if (this.pauses++ > 0) return;
    this.context.timers.cancel(this.timer);
    this.remaining = this.continuation === "restart" ? this.length : this.dueAt - this.context.now;
  }

  proceed(): void {
    if (--this.pauses > 0) return;
    if (this.continuation === "resample") this.begin(this.entity, this.token);
    else this.setTimer();
  }

  private setTimer(): void {
    this.dueAt = this.context.now + this.remaining;
    this.timer = this.context.timers.at(this.dueAt, this.token);
  }
}
