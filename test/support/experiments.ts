import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadModel } from "../../dist/index.js";
import { documentOf, exponential, final, series, summary } from "./models.ts";
import { scratchFolder } from "./scratch.ts";

/** A queue whose `tellers` are swept over three values, with six replications of each. */
export function bank(experiment = {}) {
  return documentOf(
    {
      door: ["des.source", { interarrival: exponential({ param: "rate" }) }],
      line: ["des.queue"],
      desk: ["des.server", { capacity: { param: "tellers" }, serviceTime: exponential(1) }],
      exit: ["des.sink"],
    },
    ["door > line > desk > exit"],
    {
      seed: 5,
      warmup: 10,
      replications: 6,
      sweep: [{ parameter: "tellers", values: [2, 3, 4] }],
      outputs: [summary("line.waitTime"), series("line.length", 10), final("exit.count")],
      ...experiment,
    },
    {
      parameters: [
        { name: "rate", default: 1.5 },
        { name: "tellers", type: "integer", default: 2 },
      ],
    },
  );
}

/** The same, with runs that would take days. */
export const endless = (experiment = {}) => bank({ duration: 1e12, outputs: [final("exit.count")], ...experiment });

export const experimentOf = (document, overrides?) => loadModel(document).experiment(undefined, overrides);

export const runsIn = (report) => report.scenarios.flatMap(({ runs }) => runs);

export async function eventsOf(handle) {
  const events = [];
  for await (const event of handle.events) events.push(event);
  return events;
}

export async function firstEvent(handle, type) {
  for await (const event of handle.events) if (event.type === type) return event;
  throw new Error(`the experiment ended with no ${type} event: ${(await handle.result).error}`);
}

/** A folder that lasts for one test. `write` puts text or JSON in it, and returns the file's path. */
export function scratch() {
  const { path: folder, write: put } = scratchFolder({}, { installed: false });
  const path = (...names) => join(folder, ...names);
  const write = (name, content) => {
    put(name, content);
    return path(name);
  };
  return { folder, path, write, module: (name, source) => pathToFileURL(write(name, source)) };
}

/** The source of a library whose `extra.clock` counts whole times. */
export const clockLibrary = (version = "1.0.0") => `
  import { defineComponent, defineLibrary } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
  const definition = { name: "clock", description: "Ticks.", ports: [], state: [{ id: "ticks", type: "number", description: "So far." }] };
  const clock = defineComponent(definition, {
    prepare: () => (context) => {
      const ticks = context.state("ticks");
      const tick = (count) => { ticks.publish(count); context.timers.at(count + 1, count + 1); };
      return { start: () => tick(0), timerFired: tick };
    },
  });
  export default defineLibrary({ namespace: "extra", name: "Extra", version: "${version}", description: "For tests.", components: [clock] });`;

export const clockModel = documentOf({ clock: ["extra.clock"] }, [], {
  duration: 7,
  replications: 3,
  outputs: [final("clock.ticks")],
});

/** The source of an attachment that ends its own thread, `times` times in all, halfway through replication 2. */
export const saboteur = (tally, times) => `
  import { appendFileSync, readFileSync } from "node:fs";
  export default {
    beforeReplication({ scenario, replication, run }) {
      if (scenario > 0 || replication !== 2) return;
      const end = run.subscribe(({ payload }) => {
        if (payload.progress < 0.5) return;
        end();
        appendFileSync(${JSON.stringify(tally)}, "x");
        if (readFileSync(${JSON.stringify(tally)}).length <= ${times}) process.exit(9);
      }, { types: ["sim.progress"] });
    },
  };`;
