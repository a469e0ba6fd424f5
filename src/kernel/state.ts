import type { Scalar } from "../document/types.ts";
import { TIME_SLOT } from "../expression/tree.ts";
import { KERNEL } from "./activity.ts";
import type { EventStream } from "./events.ts";
import type { ModelPlan, SlotPlan } from "./plan.ts";

export interface StateObserver {
  /** Called within the callback that published, once the new value is in the cell. */
  observe(cell: StateCell): void;
}

/** One state variable or parameter of a run. Publishing costs a store and a test unless somebody reads or observes it. */
export class StateCell {
  /** Whether `announce` has anyone to tell. */
  isObserved = false;
  /** Publishes the present value, for state that may change between publications. Interval samples call it. */
  refresh: (() => void) | undefined = undefined;
  /** Whether the value lives in the table, for code that reads or writes it there. If not, it is in `own`. */
  private isShared: boolean;
  private own = Number.NaN;
  private isTraced = false;
  private announced = Number.NaN;
  /** For a string, the table counts its changes, and the string is here. */
  private text = "";
  private changeObservers: StateObserver[] | undefined = undefined;
  private publicationObservers: StateObserver[] | undefined = undefined;

  constructor(
    private readonly values: Float64Array,
    readonly slot: number,
    readonly plan: SlotPlan,
    /** The id of the component that owns it. */
    readonly source: string,
    private readonly events: EventStream,
    private readonly table: { observedVersion: number },
    isRead: boolean,
  ) {
    this.isShared = isRead || plan.owner === KERNEL || plan.continuous === true || plan.computed === true;
  }

  /** NaN until the first publication. */
  get value(): number {
    return this.isShared === true ? this.values[this.slot] : this.own;
  }

  /** The value in its declared type; undefined until the first publication. */
  get scalar(): Scalar | undefined {
    const { value } = this;
    if (Number.isNaN(value)) return undefined;
    return this.plan.type === "string" ? this.text : this.plan.type === "boolean" ? value !== 0 : value;
  }

  /** Publishes a number or an integer. */
  publish(value: number): void {
    this.own = value;
    if (this.isShared === true) this.share();
  }

  /** Publishes a value of any type, which must be the declared one. */
  publishScalar(value: Scalar): void {
    const { type, name } = this.plan;
    if (type === "integer" ? !Number.isInteger(value) : typeof value !== type) {
      throw new Error(`cannot publish ${JSON.stringify(value)} as ${name}, whose type is ${type}`);
    }
    if (typeof value === "string") {
      const changes = (this.value || 0) + (value === this.text ? 0 : 1);
      this.text = value;
      this.publish(changes);
    } else this.publish(Number(value));
  }

  /** Tells the observers of a publication. Code that writes straight into the table of values calls this after it. */
  announce(): void {
    const { publicationObservers, changeObservers } = this;
    const value = this.values[this.slot];
    if (value - value !== 0) throw new Error(`${this.plan.name} is ${value}, which is not a finite number`);
    if (publicationObservers !== undefined) this.tell(publicationObservers);
    if (value === this.announced) return;
    this.announced = value;
    if (changeObservers !== undefined) this.tell(changeObservers);
    if (this.isTraced)
      this.events.stageState("state.changed", this.source, { path: this.plan.name, value: this.scalar });
  }

  /** `observer` sees each publication that changes the value. The first always does. */
  observeChanges(observer: StateObserver): void {
    this.changeObservers ??= [];
    this.changeObservers.push(observer);
    this.setTraced(this.isTraced);
  }

  /** `observer` sees every publication, repeats included. */
  observePublications(observer: StateObserver): void {
    this.publicationObservers ??= [];
    this.publicationObservers.push(observer);
    this.setTraced(this.isTraced);
  }

  /** @internal */
  setTraced(isTraced: boolean): void {
    if (!this.isObserved) this.announced = this.value;
    if (!this.isShared) this.values[this.slot] = this.own;
    this.isShared = true;
    this.table.observedVersion++;
    this.isTraced = isTraced;
    this.isObserved = isTraced || this.changeObservers !== undefined || this.publicationObservers !== undefined;
  }

  private share(): void {
    this.values[this.slot] = this.own;
    if (this.isObserved === true) this.announce();
  }

  private tell(observers: StateObserver[]): void {
    observers[0].observe(this);
    for (let index = 1; index < observers.length; index++) observers[index].observe(this);
  }
}

/** The clock, parameters and published state of a run, in the one array that compiled expressions read. */
export class StateTable {
  readonly cells: readonly StateCell[];
  /** Changes whenever the `isObserved` of a cell may have, so that a list of observed cells can be kept. */
  observedVersion = 0;
  private isTraced = false;

  constructor(
    private readonly plan: ModelPlan,
    readonly values: Float64Array,
    events: EventStream,
    /** Evaluates the equation of a computed slot. */
    readonly compute: (slot: number) => number,
  ) {
    values.fill(Number.NaN);
    values[TIME_SLOT] = 0;
    this.cells = plan.slots.map((slot, index) => {
      const source = slot.owner === KERNEL ? "kernel" : plan.components[slot.owner].id;
      return new StateCell(values, index, slot, source, events, this, plan.readSlots.has(index));
    });
  }

  /** The cell of a state path or a parameter. */
  find(name: string): StateCell | undefined {
    const slot = this.plan.slotsByName.get(name);
    return slot === undefined ? undefined : this.cells[slot];
  }

  /** @internal */
  setTraced(isTraced: boolean): void {
    if (isTraced === this.isTraced) return;
    this.isTraced = isTraced;
    for (const cell of this.cells) if (cell.plan.owner !== KERNEL) cell.setTraced(isTraced);
  }
}
