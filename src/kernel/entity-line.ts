import { type Entities, type Entity, NO_ENTITY } from "./entities.ts";

/** A first-in first-out line of entities that one component holds. An entity can be in only one such line at a time. */
export class EntityLine {
  private first = NO_ENTITY;
  /** It has meaning only while there is a first. */
  private last = NO_ENTITY;

  constructor(private readonly entities: Entities) {}

  /** @inline */
  push(entity: Entity): void {
    if (this.first === NO_ENTITY) this.first = entity;
    else this.entities.link(this.last, entity);
    this.last = entity;
  }

  /** The line must not be empty. @inline */
  shift(): Entity {
    const { first } = this;
    this.first = first === this.last ? NO_ENTITY : this.entities.behind(first);
    return first;
  }
}
