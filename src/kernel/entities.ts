import { TIME_SLOT } from "../expression/tree.ts";
import { allocate } from "../numerics/slab.ts";
import { grown } from "./arrays.ts";
import { AttributeTable } from "./attributes.ts";
import { BudgetExceeded, type Budgets, budgetNamed } from "./budgets.ts";

/** A handle on a live entity, and its row in the table of attributes. Handles are reused after disposal. */
export type Entity = number;

/** A handle that names no entity. */
export const NO_ENTITY: Entity = -1;

/** The holder of a free record. */
const DISPOSED = -1;

/** An entity's record of numbers and times. */
const NUMBER = 0;
const CREATED = 1;
const ENTERED = 2;
/** A record starts at `entity << 2`, which V8 need not check for overflow. */
const HISTORY_FIELDS = 4;

type Listener = (entity: Entity) => void;

const INITIAL_CAPACITY = 64;

/** Every live entity of a run: who holds it, when it was made, and its attributes. */
export class Entities {
  readonly attributes: AttributeTable;
  /** @internal The index of the component that holds each entity. */
  holders = allocate(Int32Array, INITIAL_CAPACITY);
  /** The code of each entity's type. Of a free record, the next free one. */
  private codes = allocate(Int32Array, INITIAL_CAPACITY);
  private history = allocate(Float64Array, INITIAL_CAPACITY * HISTORY_FIELDS);
  private readonly types: string[] = [];
  private typeCodes: Map<string, number> | undefined = undefined;
  /** The last name given under each handle, as one entity is in many events. */
  private names: { number: number; text: string }[] | undefined = undefined;
  private onCreated: Listener | undefined = undefined;
  private onDisposed: Listener | undefined = undefined;
  private recordCount = 0;
  private firstFree = NO_ENTITY;
  private created = 0;

  constructor(
    private readonly values: Float64Array,
    attributeCount: number,
    private readonly budgets: Budgets,
  ) {
    this.attributes = new AttributeTable(attributeCount, INITIAL_CAPACITY);
  }

  /** `<type>#<number>`, as events name it. */
  nameOf(entity: Entity): string {
    const number = this.numberOf(entity);
    this.names ??= [];
    while (this.names.length <= entity) this.names.push({ number: 0, text: "" });
    const name = this.names[entity];
    if (name.number !== number) {
      name.number = number;
      name.text = `${this.typeOf(entity)}#${number}`;
    }
    return name.text;
  }

  typeOf(entity: Entity): string {
    return this.types[this.codes[entity]];
  }

  /** Counts from 1 in order of creation, and is never reused. */
  numberOf(entity: Entity): number {
    return this.history[(entity << 2) | NUMBER];
  }

  createdAt(entity: Entity): number {
    return this.history[(entity << 2) | CREATED];
  }

  /** Makes a new entity as old as the one that it was made from. */
  backdate(entity: Entity, original: Entity): void {
    this.history[(entity << 2) | CREATED] = this.createdAt(original);
  }

  /** Gives an entity to another component without a transfer. It must not be in escrow. */
  handOver(entity: Entity, holder: number): void {
    if (this.holders[entity] < 0) refuseForeignEntity("hand over");
    this.holders[entity] = holder;
  }

  /** Notes the present time, for the holder to read back with `enteredAt` until it passes the entity on. */
  markEntry(entity: Entity): void {
    this.history[(entity << 2) | ENTERED] = this.values[TIME_SLOT];
  }

  enteredAt(entity: Entity): number {
    return this.history[(entity << 2) | ENTERED];
  }

  /** `listener` sees each entity before the component that creates it does. */
  onCreation(listener: Listener): void {
    this.onCreated = inTurn(this.onCreated, listener);
  }

  /** `listener` sees each entity just before its disposal, within the callback of the component that disposes of it. */
  onDisposal(listener: Listener): void {
    this.onDisposed = inTurn(this.onDisposed, listener);
  }

  /** How many live entities each component holds or is being offered, by its index. It looks at every one. */
  census(): Map<number, number> {
    const counts = new Map<number, number>();
    for (let entity = 0; entity < this.recordCount; entity++) {
      const holder = this.holders[entity];
      if (holder !== DISPOSED) counts.set(holder, (counts.get(holder) ?? 0) + 1);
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
    const { holders, codes, history, firstFree: entity } = this;
    this.firstFree = codes[entity];
    holders[entity] = holder;
    codes[entity] = typeCode;
    history[(entity << 2) | NUMBER] = ++this.created;
    history[(entity << 2) | CREATED] = this.values[TIME_SLOT];
    if (this.attributes.width > 0) this.attributes.clear(entity);
    if (this.onCreated !== undefined) this.onCreated(entity);
    return entity;
  }

  /** @internal */
  dispose(entity: Entity, holder: number): void {
    if (this.holders[entity] !== holder) refuseForeignEntity("dispose of");
    if (this.onDisposed !== undefined) this.onDisposed(entity);
    this.holders[entity] = DISPOSED;
    this.codes[entity] = this.firstFree;
    this.firstFree = entity;
  }

  private addRecord(): void {
    if (this.recordCount >= this.budgets.liveEntities) this.refuseMore();
    if (this.recordCount === this.holders.length) {
      this.holders = grown(this.holders);
      this.codes = grown(this.codes);
      this.history = grown(this.history);
      this.attributes.resize(this.recordCount * 2);
    }
    this.firstFree = this.recordCount++;
    this.codes[this.firstFree] = NO_ENTITY;
  }

  private refuseMore(): never {
    const [fullest, count] = [...this.census()].sort((a, b) => b[1] - a[1])[0] ?? [undefined, 0];
    const cause = `${count} entities have piled up here, so they arrive faster than they leave`;
    throw new BudgetExceeded(`${cause} (${budgetNamed(this.budgets, "liveEntities")})`, fullest);
  }
}

function inTurn(first: Listener | undefined, second: Listener): Listener {
  if (!first) return second;
  return (entity) => {
    first(entity);
    second(entity);
  };
}

export function refuseForeignEntity(action: string): never {
  throw new Error(`cannot ${action} an entity that this component does not hold`);
}
