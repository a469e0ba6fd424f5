const OPERATIONS = ["start", "handle", "receive", "finish"] as const;
export type Operation = (typeof OPERATIONS)[number];

/** Indexes of the operations above. */
export const START = 0;
export const HANDLE = 1;
export const RECEIVE = 2;
export const FINISH = 3;

/** Stands for the kernel where the index of a component is expected. */
export const KERNEL = -1;

export function callbackCode(component: number, operation: number): number {
  return (component << 2) | operation;
}

/** What a run is doing: whose callback is running, and whether the dispatch leaves anything to attend to. */
export class Activity {
  /** Set by whatever needs work after the present dispatch, so that an ordinary dispatch pays for one test. */
  needsAttention = false;
  /** Deliveries that were sure to be blocked, and so were not made. They count as steps all the same. */
  skippedSteps = 0;
  /** The callback that a failure belongs to, from `callbackCode`. */
  callback = callbackCode(KERNEL, HANDLE);

  /** Notes the callback that a failure from now on belongs to. @inline */
  enter(component: number, operation: number): void {
    this.callback = callbackCode(component, operation);
  }

  /** Puts a failure from now on down to another component, within the same operation. @inline */
  blame(component: number): void {
    this.enter(component, this.callback & 3);
  }

  get component(): number {
    return this.callback >> 2;
  }

  get operation(): Operation {
    return OPERATIONS[this.callback & 3];
  }
}
