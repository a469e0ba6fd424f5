import type { ComponentSpec, ExperimentSpec, OsdlDocument, OutputSpec } from "../../src/document/types.ts";

/** M/M/1 lines of four components each, with one arrival in a unit of time. An arrival makes at least five events. */
export function separateLines(count: number, experiment: Omit<ExperimentSpec, "name">): OsdlDocument {
  const components = Array.from({ length: count }, (_, k): ComponentSpec[] => [
    { id: `source${k}`, type: "des.source", params: { interarrival: { dist: "exponential", rate: 1 } } },
    { id: `queue${k}`, type: "des.queue" },
    { id: `server${k}`, type: "des.server", params: { serviceTime: { dist: "exponential", rate: 1.25 } } },
    { id: `sink${k}`, type: "des.sink" },
  ]).flat();
  const connections = components.flatMap(({ id }, k) =>
    k % 4 === 3 ? [] : { from: `${id}.out`, to: `${components[k + 1].id}.in` },
  );
  const outputs: OutputSpec[] = [{ path: "queue0.length", records: [{ type: "summary" }] }];
  return {
    osdl: "0.1",
    model: { name: "lines", components, connections },
    experiments: [{ name: "long", outputs, ...experiment }],
  };
}
