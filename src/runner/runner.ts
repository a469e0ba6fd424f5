import { Execution } from "./execution.ts";
import type { Executor } from "./executor.ts";
import type { ExperimentHandle } from "./handle.ts";
import type { ExperimentRequest } from "./request.ts";
import { inlineExecutor } from "./simulator.ts";

/** Runs experiments without blocking the caller. It keeps nothing between them, and needs no closing. */
export class Runner {
  constructor(private readonly executor: Executor = inlineExecutor()) {}

  /** Returns before any run has begun. Throws a `RangeError` if the request's options do not fit its experiment. */
  submit(request: ExperimentRequest): ExperimentHandle {
    return new Execution(request, this.executor);
  }
}
