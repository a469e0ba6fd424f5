import { Stream } from "../../../src/random/stream.ts";
import { pick } from "./values.ts";

const STATE = {
  source: ["count", "held"],
  queue: ["length", "waitTime"],
  server: ["busy", "utilization", "held"],
  delay: ["inTransit"],
  router: ["count", "held"],
  sink: ["count"],
};
const STATISTICS = [
  "mean",
  "std",
  "min",
  "max",
  "median",
  "p5",
  "p25",
  "p75",
  "p90",
  "p95",
  "p99",
  "count",
  "sum",
  "last",
];

function chooser(seed, label) {
  const stream = new Stream(seed, label);
  const oneOf = (...options) => options[pick(stream, options.length)];
  const shuffled = (list) =>
    list
      .map((each) => [stream.uniform(), each])
      .sort(([a], [b]) => a - b)
      .map(([, each]) => each);
  return { oneOf, shuffled, sometimes: (part) => oneOf(part, {}), rarely: (part) => oneOf(part, {}, {}, {}) };
}

/** A `des` network that is rich in ties and blocking. Its expressions and outputs may also read `otherPaths`. */
export function randomModel(seed, otherPaths = []) {
  const { oneOf, shuffled, sometimes, rarely } = chooser(seed, "model");
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const kinds = [
    ...some(oneOf(1, 2, 3), () => "source"),
    ...some(oneOf(1, 2, 3, 5, 8), () => oneOf("queue", "queue", "queue", "server", "server", "delay", "router")),
    "server",
    "sink",
  ];
  const ids = kinds.map((kind, index) => `${kind}${index}`);
  const paths = kinds.flatMap((kind, index) => STATE[kind].map((state) => `${ids[index]}.${state}`));
  const path = () => oneOf(oneOf(...paths), oneOf(...(otherPaths.length > 0 ? otherPaths : paths)));
  const small = () =>
    oneOf(`abs(${path()}) % 3`, `abs(${path()} - ${path()}) % 4`, "time() % 3", `(${path()} > a) * 2`, "b");
  // A capacity that follows a utilization can flip back and forth without end.
  const capacityTerm = () => small().replaceAll("utilization", "busy");
  const gap = () =>
    oneOf(
      1,
      1,
      2,
      0.5,
      0.7,
      { param: "a" },
      { dist: "empirical", samples: [0, 0, 1, 3] },
      { dist: "exponential", rate: { param: "b" } },
    );
  const time = () =>
    oneOf(
      gap(),
      0,
      2,
      3,
      { expr: `${small()} - 1` },
      { dist: "normal", mean: 1, std: 2 },
      { dist: "bernoulli", p: 0.5 },
      { dist: "uniform", min: 0, max: { expr: small() } },
    );

  const links = [];
  const firstStage = kinds.lastIndexOf("source") + 1;
  const link = (index) => {
    // Only what takes time may feed back, so that the clock always advances.
    const from = kinds[index] === "delay" && oneOf(true, false, false) ? firstStage : Math.max(index + 1, firstStage);
    const to = oneOf(...ids.slice(from, from + oneOf(1, 3, 9)));
    if (links.some((each) => each.from === `${ids[index]}.out` && each.to === `${to}.in`)) return 0;
    links.push({ from: `${ids[index]}.out`, to: `${to}.in` });
    return from <= index ? -1 : 1;
  };
  const params = {
    source: () => ({
      ...oneOf({ interarrival: gap() }, { interarrival: time(), limit: oneOf(1, 5, 12) }),
      ...rarely({ entityType: "job" }),
    }),
    queue: () => ({
      ...sometimes({ capacity: oneOf(1, 2, 3) }),
      ...oneOf({}, { discipline: "lifo" }, { discipline: "priority", priority: small() }),
    }),
    server: () => ({
      serviceTime: time(),
      ...oneOf({}, { capacity: oneOf(0, 2, 2.5, { param: "a" }) }, { capacity: { expr: `1 + ${capacityTerm()}` } }),
    }),
    delay: (routes) => ({ duration: routes < 0 ? gap() : time() }),
    router: (routes) =>
      oneOf(
        {},
        { weights: some(routes, (index) => oneOf(index ? 0 : 2, 1, 0.3)) },
        { policy: "roundRobin" },
        { policy: "shortestQueue" },
        { policy: "conditional", conditions: some(routes, () => `${small()} >= 1`) },
      ),
    sink: () => undefined,
  };
  const components = kinds.map((kind, index) => {
    const routes = some({ sink: 0, router: oneOf(1, 3, 4) }[kind] ?? 1, () => link(index)).reduce((a, b) => a + b, 0);
    return { id: ids[index], type: `des.${kind}`, params: params[kind](routes) };
  });

  const records = () =>
    shuffled([
      { type: "summary", ...sometimes({ statistics: shuffled(STATISTICS).slice(oneOf(0, 8, 12)) }) },
      { type: "timeseries", ...sometimes({ interval: oneOf(1, 2, 0.3, 1 / 3, 2.5) }) },
      { type: "final" },
    ]).slice(oneOf(0, 1, 2));
  const experiment = {
    name: "main",
    duration: oneOf(6, 12, 20.5),
    ...oneOf({ seed }, { seed }, {}),
    ...sometimes({ warmup: oneOf(0, 1, 2, 2.5, 0.7, 5) }),
    ...rarely({ stopWhen: oneOf(`${path()} >= ${oneOf(1, 2, 5)}`, `time() >= ${oneOf(2, 5)}`) }),
    ...rarely({ replications: 2 }),
    ...rarely({ parameters: { b: 0.5 } }),
    ...rarely({ sweep: [{ parameter: "a", values: [1, 3] }, ...oneOf([], [{ parameter: "b", values: [2, 1] }])] }),
    outputs: some(oneOf(1, 4, 8), (index) => ({ path: path(), as: `output${index}`, records: records() })),
  };
  const model = {
    name: "random",
    time: { integration: { dt: oneOf(1, 0.5, 0.3, 2) } },
    parameters: [
      { name: "a", default: 2 },
      { name: "b", default: 1 },
    ],
    components: shuffled(components),
    connections: shuffled(links),
  };
  return JSON.parse(JSON.stringify({ osdl: "0.1", model, experiments: [experiment] }));
}
