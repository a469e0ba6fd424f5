import type { Operation } from "./activity.ts";

/** Something that a run has to say: why it failed or was aborted, or a warning about its results. */
export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  /** The id of the component concerned. */
  readonly source?: string;
  readonly operation?: Operation;
  readonly time: number;
}
