import type { AttributeTable } from "../../../kernel/attributes.ts";
import type { Entity } from "../../../kernel/entities.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { StateCell } from "../../../kernel/state.ts";

/** The column that holds the slot of the `inside` that counts an entity. No document can name it. */
export const ORIGIN = "(origin)";

/** Counts entities in and out of the model, for the sources that made them. */
export class Origins {
  private readonly attributes: AttributeTable;
  private readonly column: number;

  constructor({ plan, entities, state }: Kernel) {
    this.attributes = entities.attributes;
    this.column = plan.attributes.get(ORIGIN) as number;
    entities.onDisposal((entity) => {
      const slot = this.attributes.number(entity, this.column) | 0;
      if (slot > 0) state.cells[slot].publish(state.cells[slot].value - 1);
    });
  }

  /** @inline */
  countIn(entity: Entity, inside: StateCell): void {
    this.attributes.setNumber(entity, this.column, inside.slot);
    inside.publish(inside.value + 1);
  }
}
