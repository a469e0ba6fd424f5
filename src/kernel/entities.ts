import { TIME_SLOT } from "../expression/tree.ts";
import { grown } from "./arrays.ts";
import { AttributeTable } from "./attributes.ts";
import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";

/** A handle on a live entity, and its row in the table of attributes. Handles are reused after disposal. */
export type Entity = number;

/** A handle that names no entity. */
export const NO_ENTITY: Entity = -1;

/** An entity's record of custody. The fields from ROUTE on describe its transfer and belong to the escrow. */
export const HOLDER = 0;
const TYPE = 1;
export const ROUTE = 2;
export const TRANSFER = 3;
export const PLACE = 4;
export const OLDER = 5;
export const NEWER = 6;
const NEXT_FREE = 7;
export const CUSTODY_FIELDS = 8;

/** Holders that are no component. */
export const IN_ESCROW = -1;
const DISPOSED = -2;

/** An entity's record of numbers and times. */
const NUMBER = 0;
const CREATED = 1;
const ENTERED = 2;
export const SEND_ORDER = 3;
export const HISTORY_FIELDS = 4;

const INITIAL_CAPACITY = 8;

/** Every live entity of a run: who holds it, when it was made, and its attributes. */
export class Entities {
  readonly attributes: AttributeTable;
  /** @internal */
  custody = new Int32Array(INITIAL_CAPACITY * CUSTODY_FIELDS);
  /** @internal */
  history = new Float64Array(INITIAL_CAPACITY * HISTORY_FIELDS);
  private readonly types: string[] = [];
  private typeCodes: Map<string, number> | undefined = undefined;
  private readonly creationListeners: ((entity: Entity) => void)[] = [];
  private readonly disposalListeners: ((entity: Entity) => void)[] = [];
  private recordCount = 0;
  private firstFree = NO_ENTITY;
  private created = 0;

  constructor(
    private readonly values: Float64Array,
    attributeCount: number,
    private readonly budgets: Budgets,
    /** The component that answers for an entity in escrow. */
    private readonly senderOf: (entity: Entity) => number,
  ) {
    this.attributes = new AttributeTable(attributeCount, INITIAL_CAPACITY);
  }

  /** `<type>#<number>`, as events name it. */
  nameOf(entity: Entity): string {
    return `${this.typeOf(entity)}#${this.numberOf(entity)}`;
  }

  typeOf(entity: Entity): string {
    return this.types[this.custody[entity * CUSTODY_FIELDS + TYPE]];
  }

  /** Counts from 1 in order of creation, and is never reused. */
  numberOf(entity: Entity): number {
    return this.history[entity * HISTORY_FIELDS + NUMBER];
  }

  createdAt(entity: Entity): number {
    return this.history[entity * HISTORY_FIELDS + CREATED];
  }

  /** Makes a new entity as old as the one that it was made from. */
  backdate(entity: Entity, original: Entity): void {
    this.history[entity * HISTORY_FIELDS + CREATED] = this.createdAt(original);
  }

  /** Gives an entity to another component without a transfer. It must not be in escrow. */
  handOver(entity: Entity, holder: number): void {
    if (this.custody[entity * CUSTODY_FIELDS + HOLDER] < 0) refuseForeignEntity("hand over");
    this.custody[entity * CUSTODY_FIELDS + HOLDER] = holder;
  }

  /** Notes the present time, for the holder to read back with `enteredAt` until it passes the entity on. */
  markEntry(entity: Entity): void {
    this.history[entity * HISTORY_FIELDS + ENTERED] = this.values[TIME_SLOT];
  }

  enteredAt(entity: Entity): number {
    return this.history[entity * HISTORY_FIELDS + ENTERED];
  }

  /** `listener` sees each entity before the component that creates it does. */
  onCreation(listener: (entity: Entity) => void): void {
    this.creationListeners.push(listener);
  }

  /** `listener` sees each entity just before its disposal, within the callback of the component that disposes of it. */
  onDisposal(listener: (entity: Entity) => void): void {
    this.disposalListeners.push(listener);
  }

  /** How many live entities each component answers for, by its index. This takes time in proportion to their number. */
  census(): Map<number, number> {
    const counts = new Map<number, number>();
    for (let entity = 0; entity < this.recordCount; entity++) {
      const holder = this.custody[entity * CUSTODY_FIELDS + HOLDER];
      if (holder === DISPOSED) continue;
      const component = holder === IN_ESCROW ? this.senderOf(entity) : holder;
      counts.set(component, (counts.get(component) ?? 0) + 1);
    }
    return counts;
  }

  /** @internal */
  typeCode(type: string): number {
    this.typeCodes ??= new Map();
    const code = this.typeCodes.get(type) ?? this.types.push(type) - 1;
    this.typeCodes.set(type, code);
    return code;
  }

  /** @internal */
  create(typeCode: number, holder: number): Entity {
    if (this.firstFree === NO_ENTITY) this.addRecord();
    const { custody, history, firstFree: entity } = this;
    this.firstFree = custody[entity * CUSTODY_FIELDS + NEXT_FREE];
    custody[entity * CUSTODY_FIELDS + HOLDER] = holder;
    custody[entity * CUSTODY_FIELDS + TYPE] = typeCode;
    history[entity * HISTORY_FIELDS + NUMBER] = ++this.created;
    history[entity * HISTORY_FIELDS + CREATED] = this.values[TIME_SLOT];
    this.attributes.clear(entity);
    const listeners = this.creationListeners;
    for (let index = 0; index < listeners.length; index++) listeners[index](entity);
    return entity;
  }

  /** @internal */
  dispose(entity: Entity, holder: number): void {
    if (this.custody[entity * CUSTODY_FIELDS + HOLDER] !== holder) refuseForeignEntity("dispose of");
    const listeners = this.disposalListeners;
    for (let index = 0; index < listeners.length; index++) listeners[index](entity);
    this.custody[entity * CUSTODY_FIELDS + HOLDER] = DISPOSED;
    this.custody[entity * CUSTODY_FIELDS + NEXT_FREE] = this.firstFree;
    this.firstFree = entity;
  }

  private addRecord(): void {
    if (this.recordCount >= this.budgets.liveEntities) this.refuseMore();
    if (this.recordCount * CUSTODY_FIELDS === this.custody.length) {
      this.custody = grown(this.custody);
      this.history = grown(this.history);
      this.attributes.resize(this.recordCount * 2);
    }
    this.firstFree = this.recordCount++;
    this.custody[this.firstFree * CUSTODY_FIELDS + NEXT_FREE] = NO_ENTITY;
  }

  private refuseMore(): never {
    const [fullest, count] = [...this.census()].sort((a, b) => b[1] - a[1])[0] ?? [undefined, 0];
    const cause = `${count} entities have piled up here, so they arrive faster than they leave`;
    throw new BudgetExceeded(`${cause} (${budgetNamed(this.budgets, "liveEntities")})`, fullest);
  }
}

export function refuseForeignEntity(action: string): never {
  throw new Error(`cannot ${action} an entity that this component does not hold`);
}
