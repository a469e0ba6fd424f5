import { type Activity, callbackCode, HANDLE } from "./activity.ts";
import type { Component } from "./component.ts";
import type { RoutePlan } from "./plan.ts";
import type { Route } from "./route.ts";

const INERT = { timerFired(): void {} };

/**
 * A component as the kernel calls it. The frequent callbacks are looked up once: V8 searches for a method on every call
 * once a call site has seen more than four classes, and so a model would run slower for the others that ran before it.
 */
export class Party {
  component: Component = INERT;
  lastTransfer = 0;
  private readonly handling: number;
  private onTimer: NonNullable<Component["timerFired"]> = INERT.timerFired;
  private onDelivered: Component["delivered"] = undefined;
  private onUnblocked: Component["unblocked"] = undefined;
  private onBlocked: Component["blocked"] = undefined;
  /** The connections that leave it. */
  readonly routes: Route[] = [];

  constructor(
    readonly id: string,
    readonly index: number,
    private readonly activity: Activity,
  ) {
    this.handling = callbackCode(index, HANDLE);
  }

  /** @inline */
  get hearsOfBlocks(): boolean {
    return this.onBlocked !== undefined;
  }

  adopt(component: Component): void {
    this.component = component;
    this.onTimer = component.timerFired ?? INERT.timerFired;
    this.onDelivered = component.delivered;
    this.onBlocked = component.blocked;
    this.onUnblocked = component.unblocked ?? component.delivered;
  }

  /** Has a failure from now on put down to this component's handling. @inline */
  resume(): void {
    this.activity.callback = this.handling;
  }

  /** Its present callback is about to do the work of `delivered`, if it has any. @inline */
  standInForDelivered(): void {
    if (this.onDelivered !== undefined) this.resume();
  }

  /** @inline */
  timerFired(token: number): void {
    this.resume();
    Reflect.apply(this.onTimer, this.component, [token]);
  }

  /** @inline */
  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    const callback = wasBlocked ? this.onUnblocked : this.onDelivered;
    if (callback === undefined) return;
    this.resume();
    Reflect.apply(callback, this.component, [transfer, wasBlocked, route]);
  }

  blocked(transfer: number, route: RoutePlan): void {
    if (this.onBlocked === undefined) return;
    this.resume();
    this.onBlocked.call(this.component, transfer, route);
  }
}
