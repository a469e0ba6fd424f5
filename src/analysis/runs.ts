import type { Results } from "../document/types.ts";

/** What analysis reads of a run's report. */
export interface RunReport {
  replication: number;
  seed: number;
  status: "completed" | "failed" | "aborted";
  reason?: string;
  finalTime: number;
  results: Results | null;
  tallies: Record<string, Record<string, number>>;
  diagnostics: { code: string; message: string; source?: string; operation?: string; time: number }[];
}
