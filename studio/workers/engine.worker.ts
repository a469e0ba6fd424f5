/** Whatever takes longer as a model grows happens here, so that the page never waits for it. */
import { expose, proxy } from "comlink";
import type { Problem } from "../../src/document/problems.ts";
import type { ModelSpec, OsdlDocument } from "../../src/document/types.ts";
import { builtInLibraries } from "../../src/libraries/index.ts";
import { inspectModel, loadModel } from "../../src/libraries/load.ts";
import type { Overrides } from "../../src/prepare/experiment.ts";
import { centreOf } from "../../src/render/diagram/geometry.ts";
import { modelGraph, subgraph } from "../../src/render/diagram/graph.ts";
import { layOut } from "../../src/render/diagram/layout.ts";
import { workerExecutor } from "../../src/runner/pool.ts";
import { Runner } from "../../src/runner/runner.ts";
import type { XmileImport } from "../../src/xmile/import.ts";
import type { Centres } from "../editing/views.ts";
import { Study } from "../experiment/study.ts";
import { Playback } from "../watch/playback.ts";
import { addedLibraries } from "./session.ts";

interface ExperimentOrder {
  document: OsdlDocument;
  name: string;
  overrides: Overrides;
}

async function prepare({ document, name, overrides }: ExperimentOrder) {
  return loadModel(document, { libraries: await addedLibraries }).experiment(name, overrides);
}

const spawn = (): Worker => new Worker(new URL("./runs.worker.ts", import.meta.url), { type: "module" });

const engine = {
  async check(text: string): Promise<Problem[]> {
    const { problems } = inspectModel(text, { libraries: await addedLibraries });
    // A new model has nothing to record yet, and the Experiment tab says so where it matters.
    return problems.filter(({ code }) => code !== "no-outputs").map((problem) => ({ ...problem, value: undefined }));
  },

  async arrange(model: ModelSpec, ids: ReadonlySet<string>): Promise<Centres> {
    const definitions = [...builtInLibraries, ...(await addedLibraries)].map(({ definition }) => definition);
    const { boxes } = await layOut(
      subgraph(modelGraph(model, definitions), (id) => ids.has(id)),
      [],
    );
    return new Map([...boxes].map(([id, box]) => [id, centreOf(box)]));
  },

  async importXmile(text: string, file: string): Promise<XmileImport> {
    return (await import("../../src/xmile/import.ts")).importXmile(text, { file });
  },

  async watch(order: ExperimentOrder, replication: number) {
    return proxy(new Playback(await prepare(order), replication));
  },

  async study(order: ExperimentOrder) {
    return proxy(new Study(await prepare(order), new Runner(workerExecutor(spawn))));
  },
};

export type Engine = typeof engine;
expose(engine);
