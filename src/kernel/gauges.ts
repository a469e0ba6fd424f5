import type { StateCell } from "./state.ts";

/**
 * State that a component can work out at any moment, and so need not publish until somebody looks at it. The component
 * publishes each change only while `areRead`; the first reader or observer has it catch up.
 */
export class Gauges {
  areRead = true;

  constructor(
    private readonly cells: readonly StateCell[],
    /** What publishes their present values. */
    private readonly owner: { publish(): void },
  ) {}

  /** Publishes the first values. Call it when the component starts. */
  start(): void {
    const { cells } = this;
    this.owner.publish();
    for (let index = 0; index < cells.length; index++) if (cells[index].isFollowed) return;
    this.areRead = false;
    for (let index = 0; index < cells.length; index++) cells[index].deferTo(this);
  }

  /** @internal */
  catchUp(): void {
    this.areRead = true;
    for (const cell of this.cells) cell.deferTo(undefined);
    this.owner.publish();
  }
}
