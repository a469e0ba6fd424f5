import type { StateCell } from "./state.ts";

/**
 * State that a component can work out at any moment, and so need not publish until somebody looks at it. The component
 * publishes each change only while `areRead`; the first reader or observer has it catch up.
 */
export class Gauges {
  areRead = true;

  constructor(
    private readonly cells: readonly StateCell[],
    /** Publishes the present values. */
    private readonly publish: () => void,
  ) {}

  /** Publishes the first values. Call it when the component starts. */
  start(): void {
    const { cells } = this;
    this.publish();
    this.areRead = cells.some((cell) => cell.isFollowed);
    if (!this.areRead) for (const cell of cells) cell.deferTo(this);
  }

  /** @internal */
  catchUp(): void {
    this.areRead = true;
    for (const cell of this.cells) cell.deferTo(undefined);
    this.publish();
  }
}
