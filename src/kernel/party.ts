import { type Activity, callbackCode, HANDLE, RECEIVE } from "./activity.ts";
import type { Component } from "./component.ts";
import type { Entity } from "./entities.ts";
import type { RoutePlan } from "./plan.ts";
import type { Route } from "./route.ts";

/**
 * A component as the kernel calls it. The frequent callbacks are looked up once: V8 searches for a method on every call
 * once a call site has seen more than four classes, and so a model would run slower for the others that ran before it.
 */
export class Party {
  component: Component = {};
  /** The connections that leave it. */
  readonly routes: Route[] = [];
  lastTransfer = 0;
  private readonly receiving: number;
  private readonly handling: number;
  private onReceive: Component["receive"] = undefined;
  private onTimer: Component["timerFired"] = undefined;
  private onDelivered: Component["delivered"] = undefined;
  private onBlocked: Component["blocked"] = undefined;
  private onUnblocked: Component["unblocked"] = undefined;

  constructor(
    readonly index: number,
    readonly id: string,
    private readonly activity: Activity,
  ) {
    this.receiving = callbackCode(index, RECEIVE);
    this.handling = callbackCode(index, HANDLE);
  }

  get hearsOfBlocks(): boolean {
    return this.onBlocked !== undefined;
  }

  adopt(component: Component): void {
    this.component = component;
    this.onReceive = component.receive;
    this.onTimer = component.timerFired;
    this.onDelivered = component.delivered;
    this.onBlocked = component.blocked;
    this.onUnblocked = component.unblocked ?? component.delivered;
  }

  accepts(entity: Entity, route: RoutePlan): boolean {
    this.activity.callback = this.receiving;
    return this.onReceive === undefined || this.onReceive.call(this.component, entity, route) !== false;
  }

  timerFired(token: number): void {
    this.activity.callback = this.handling;
    if (this.onTimer !== undefined) this.onTimer.call(this.component, token);
  }

  delivered(transfer: number, wasBlocked: boolean, route: RoutePlan): void {
    const callback = wasBlocked ? this.onUnblocked : this.onDelivered;
    if (callback === undefined) return;
    this.activity.callback = this.handling;
    callback.call(this.component, transfer, wasBlocked, route);
  }

  blocked(transfer: number, route: RoutePlan): void {
    this.activity.callback = this.handling;
    this.onBlocked?.call(this.component, transfer, route);
  }
}
