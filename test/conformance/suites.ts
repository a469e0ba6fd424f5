import { documentOf, final } from "../support/models.ts";
import { scratchFolder } from "../support/scratch.ts";

/** Two sources that each send one entity to the sink at time 1. */
const pair = documentOf(
  {
    a: ["des.source", { interarrival: 1, limit: 1 }],
    b: ["des.source", { interarrival: 1, limit: 1 }],
    end: ["des.sink"],
  },
  ["a > end", "b > end"],
  { duration: 2, outputs: [final("end.count"), final("a.held")] },
);

export const pairResults = { "end.count": { final: { value: 2 } }, "a.held": { final: { value: 0 } } };

const event = (time, type, source, payload) => ({
  v: "0.1",
  time,
  type,
  source,
  run: { experiment: "main", replication: 1, scenario: 0 },
  payload,
});
const life = (source, entityId) => [
  event(1, "entity.created", source, { entityId, entityType: source, at: source }),
  event(1, "entity.disposed", "end", { entityId, at: "end" }),
  event(1, "entity.moved", "end", { entityId, from: source, to: "end" }),
];

/** The portable events of `pair`, worked by hand. */
export const started = event(0, "sim.started", "kernel", { model: "test", duration: 2, seed: 0 });
export const [lifeOfA, lifeOfB] = [life("a", "a#1"), life("b", "b#2")];
export const completed = event(1, "sim.completed", "kernel", { reason: "quiescent" });

export const lines = (events) => events.map((each) => `${JSON.stringify(each)}\n`).join("");

export const caseOf = (id, expected = { results: "../results.json" }) => ({
  id,
  input: { format: "osdl", path: "../pair.json" },
  expected,
});

/** A folder laid out like the standard's, with `<id>/manifest.json` for each of `modules`. */
export function suiteFolder(modules, files = {}) {
  const manifests = Object.entries(modules).map(([id, rest]) => [
    `${id}/manifest.json`,
    { osdl: "0.1", kind: "library", id, version: "1.0.0", cases: [], ...rest },
  ]);
  return scratchFolder({
    "schemas/any.json": {},
    "pair.json": pair,
    "results.json": pairResults,
    ...Object.fromEntries(manifests),
    ...files,
  });
}
