/** The latest experiment, as the page sees it. It goes on while the modeller is in another tab. */

import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { Objective } from "../../src/analysis/compare.ts";
import { messageOf } from "../../src/document/problems.ts";
import type { ExperimentSpec, ModelSpec } from "../../src/document/types.ts";
import type { Progress } from "../../src/runner/handle.ts";
import { download } from "../state/files.ts";
import { isError } from "../state/problems.ts";
import { complain, documentOf, experimentOf, goTo, studio, useStudio } from "../state/store.ts";
import { engine } from "../state/upkeep.ts";
import { type EngineWorker, startEngine } from "../workers/start.ts";
import type { Download, Study } from "./study.ts";

export interface Results {
  model: ModelSpec;
  spec: ExperimentSpec;
  design: string;
  html: string;
  seconds: number;
}

interface Running {
  isRunning: boolean;
  sharesSeeds: boolean;
  progress?: Progress;
  results?: Results;
  objective?: Objective;
  failure?: string;
}

const IDLE: Running = { isRunning: false, sharesSeeds: false };
export const useRunning = create<Running>(() => IDLE);
const set = useRunning.setState;

let current: { worker: EngineWorker; study?: Remote<Study> } | undefined;

function abandon(): void {
  current?.worker.stop();
  current = undefined;
}

useStudio.subscribe((state, previous) => {
  if (state.opening === previous.opening) return;
  abandon();
  set(IDLE, true);
});

export async function runExperiment(): Promise<void> {
  goTo("experiment");
  const [document, spec, { text }] = [documentOf(), experimentOf(), studio().history.present];
  if (!spec) return;
  abandon();
  const own: NonNullable<typeof current> = { worker: startEngine() };
  current = own;
  set({ isRunning: true, progress: undefined, results: undefined, failure: undefined });

  const run = async (): Promise<Results | undefined> => {
    if ((await engine.check(text)).some(isError)) return undefined;
    const overrides = { commonRandomNumbers: useRunning.getState().sharesSeeds };
    own.study = await own.worker.engine.study({ document, name: spec.name, overrides });
    const { seconds } = await own.study.follow(proxy((progress) => current === own && set({ progress })));
    const { objective } = useRunning.getState();
    const isRecorded = spec.outputs?.some(({ path, as = path }) => as === objective?.output);
    if (!isRecorded) set({ objective: undefined });
    return { ...(await own.study.render(isRecorded ? objective : undefined)), model: document.model, spec, seconds };
  };
  const ending = await Promise.race([run(), own.worker.lost]).then(
    (results) => ({ results }),
    (error) => ({ failure: messageOf(error) }),
  );
  if (current === own) set({ isRunning: false, ...ending });
}

/** The runs that have finished are kept, and reported. */
export function cancelExperiment(): void {
  if (current?.study) current.study.cancel();
  else {
    abandon();
    set({ isRunning: false });
  }
}

export async function chooseObjective(objective: Objective | undefined): Promise<void> {
  set({ objective });
  const rendered = await current?.study?.render(objective).catch(complain);
  if (rendered) set(({ results }) => ({ results: results && { ...results, ...rendered } }));
}

export async function downloadResults(name: Download): Promise<void> {
  const { results, objective } = useRunning.getState();
  const content = await current?.study?.file(name, objective).catch(complain);
  if (content && results) download(`${results.model.name}-${results.spec.name}-${name}`, content);
}
