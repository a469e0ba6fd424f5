import { describe, expect, test } from "vitest";
import { Stream } from "../../../src/random/stream.ts";
import { documentOf, final, runOf, series, summary } from "../../support/models.ts";
import { condition, eventsOf, log, message, moves, numbered, population, rate, send, set, timeout } from "./charts.ts";

const traced = (components, experiment = {}, model = {}) =>
  runOf(documentOf(components, [], experiment, model), { trace: true }).run();

describe("a transition", () => {
  test("runs onExit and its actions, moves inState, runs onEnter, and is then announced", () => {
    const note = (name) => [log(name), set(`${name}.value`, { expr: "people.inState.b" })];
    const people = population(1, [["a > b", timeout(2), { actions: note("during") }]], {
      states: { a: { onExit: note("exit") }, b: { onEnter: note("enter") } },
    });
    const variables = { exit: ["ops.variable"], during: ["ops.variable"], enter: ["ops.variable"] };
    const { trace, results } = traced(
      { people, ...variables },
      { outputs: Object.keys(variables).map((id) => final(`${id}.value`)) },
    );
    const agentId = "people[0]";
    expect(trace.filter(({ payload }) => payload?.agentId).map(({ source, payload }) => [source, payload])).toEqual([
      ["people", { agentId, message: "exit" }],
      ["people", { agentId, message: "during" }],
      ["people", { agentId, message: "enter" }],
      ["people", { agentId, from: "a", to: "b" }],
    ]);
    expect(Object.values(results).map((result) => result.final.value)).toEqual([0, 0, 1]);
  });

  test("to the same state restarts its timers, and leaves inState alone", () => {
    const people = population(
      1,
      [
        ["a > a", timeout(2), { guard: "laps < 2", actions: [set("laps", { expr: "laps + 1" })] }],
        ["a > b", timeout(3)],
      ],
      { attributes: { laps: 0 } },
    );
    const report = traced({ people }, { outputs: [summary("people.inState.a", "count")] });
    expect(moves(report)).toEqual(["2 0 a", "4 0 a", "7 0 b"]);
    expect(report.results["people.inState.a"].summary.stats.count).toBe(2);
  });

  test("is the first in document order whose guard holds, among timeouts that tie", () => {
    const tie = (to, guard) => [`a > ${to}`, timeout(1), { guard }];
    expect(moves(traced(numbered(3, [tie("b", "me == 1"), tie("c", "me <= 1"), tie("d", "true")])))).toEqual([
      "1 0 c",
      "1 1 b",
      "1 2 d",
    ]);
  });

  test("emits an event of the modeller's own", () => {
    const actions = [{ type: "emit", event: "shop.bought", payload: { items: 2 } }];
    const report = traced({ people: population(1, [["a > b", timeout(1), { actions }]]) });
    expect(eventsOf(report, "shop.bought")).toMatchObject([{ time: 1, source: "people", payload: { items: 2 } }]);
  });
});

describe("the start", () => {
  test("draws attributes agent by agent, and lets later ones read earlier ones", () => {
    const attributes = { u: { dist: "uniform", min: 0, max: 1 }, wait: { expr: "10 * u" }, on: true, unset: undefined };
    const people = population(2, [["a > b", timeout({ expr: "wait * on + unset" })]], { attributes });
    const stream = new Stream(0, "people");
    const times = eventsOf(traced({ people }), "agent.transitioned").map(({ time }) => time);
    expect(times).toEqual([10 * stream.uniform(), 10 * stream.uniform()].sort());
  });

  test("counts every agent before any runs onEnter, and samples timeouts after it", () => {
    const people = population(3, [["a > b", timeout({ expr: "seen" })]], {
      attributes: { seen: 0 },
      states: { a: { onEnter: [set("seen", { expr: "people.inState.a + people.count" })] } },
    });
    expect(moves(traced({ people }))).toEqual(["6 0 b", "6 1 b", "6 2 b"]);
  });

  test.each([
    [0, 0],
    [2.5, 2],
    [{ expr: "0.29 * 100" }, 29],
  ])("makes a size of %j into %d agents", (size, count) => {
    const { results } = traced(
      { people: population(size, [["a > b", rate(1)]]) },
      { outputs: [final("people.count")] },
    );
    expect(results["people.count"].final.value).toBe(count);
  });

  test("treats the names of Object's members as ordinary", () => {
    const transitions = [
      ["constructor > __proto__", timeout({ expr: "toString" }), { actions: [send("__proto__", "self")] }],
      ["__proto__ > valueOf", message("__proto__")],
    ];
    const people = population(1, transitions, { attributes: { toString: 4 } });
    expect(moves(traced({ people }))).toEqual(["4 0 __proto__", "4 0 valueOf"]);
  });
});

describe("a timeout", () => {
  test("counts as 0 when negative", () => {
    expect(moves(traced({ people: population(1, [["a > b", timeout(-3)]]) }))).toEqual(["0 0 b"]);
  });

  test.each([
    { dist: "uniform", min: 2, max: 2 },
    { dist: "normal", mean: 2, std: 0 },
    { dist: "normal", mean: -50, std: 1 },
  ])("keeps the order of agents when %j gives them all one time", (delay) => {
    const agents = moves(traced({ people: population(9, [["a > b", timeout(delay)]]) })).map(
      (move) => move.split(" ")[1],
    );
    expect(agents.join("")).toBe("012345678");
  });

  test("is spent when its guard fails", () => {
    const report = traced({ people: population(1, [["a > b", timeout(1), { guard: "time() > 1" }]]) });
    expect([moves(report), report.reason, report.finalTime]).toEqual([[], "quiescent", 1]);
  });

  test("is cancelled when the agent leaves", () => {
    const people = population(1, [
      ["a > late", timeout(9)],
      ["a > b", condition("true")],
    ]);
    expect(moves(traced({ people }))).toEqual(["1 0 b"]);
  });
});

describe("timeouts set at the start for one time", () => {
  test.each([0, 2])("fire one dispatch each at %d, ahead of what was scheduled later", (time) => {
    const transitions = [
      ["a > b", timeout(time), { actions: [send("next", "self")] }],
      ["b > c", message("next")],
    ];
    const components = { people: population(3, transitions), later: population(1, [["x > y", timeout(time)]]) };
    const order = ["0 b", "1 b", "2 b", "0 y", "0 c", "1 c", "2 c"].map((move) => `${time} ${move}`);
    expect(moves(traced(components))).toEqual(order);
    expect(moves(traced(components, { stopWhen: "people.inState.b == 2" }))).toEqual(order.slice(0, 2));
  });

  test("take turns with messages sent at the start", () => {
    const transitions = [
      ["a > b", timeout(0)],
      ["a > c", message("go"), { guard: "people.inState.b > 0" }],
    ];
    const people = population(2, transitions, { states: { a: { onEnter: [send("go", "self")] } } });
    expect(moves(traced({ people }))).toEqual(["0 0 b", "0 1 c"]);
  });

  test("leave nothing on the calendar once all are cancelled", () => {
    const people = population(50, [
      ["a > late", timeout(90)],
      ["a > b", message("go")],
      ["a > b", rate(1), { actions: [send("go", "all")] }],
    ]);
    const { reason, finalTime } = traced({ people });
    expect([reason, finalTime < 1]).toEqual(["quiescent", true]);
  });
});

describe("conditions", () => {
  test("are polled at whole times, one transition for each agent", () => {
    const people = population(1, [
      ["a > b", condition("time() > 1.5")],
      ["b > c", condition("true")],
    ]);
    const report = traced({ people });
    expect([moves(report), report.reason]).toEqual([["2 0 b", "3 0 c"], "endTime"]);
  });

  test("see what earlier agents did in the same poll", () => {
    const people = population(100, [["a > b", condition("people.inState.b < 2 * time()")]]);
    expect(moves(traced({ people }, { duration: 2 }))).toEqual(["1 0 b", "1 1 b", "2 2 b", "2 3 b"]);
  });

  test("take the first transition whose guard holds too", () => {
    const transitions = [
      ["a > b", condition("true"), { guard: "me == 1" }],
      ["a > c", condition("true")],
    ];
    expect(moves(traced(numbered(2, transitions)))).toEqual(["1 0 c", "1 1 b"]);
  });
});

describe("set", () => {
  test("writes variables of each type", () => {
    const actions = [
      set("word.value", { param: "name" }),
      set("flag.value", { expr: "2 > 1" }),
      set("total.value", true),
    ];
    const components = {
      people: population(1, [["a > b", timeout(1), { actions }]]),
      word: ["ops.variable", { initial: "" }],
      flag: ["ops.variable", { initial: false }],
      total: ["ops.variable"],
    };
    const outputs = [final("word.value"), final("flag.value"), series("total.value")];
    const { results } = traced(
      components,
      { outputs },
      { parameters: [{ name: "name", type: "string", default: "Ada" }] },
    );
    expect([results["word.value"].final.value, results["flag.value"].final.value]).toEqual(["Ada", true]);
    expect(results["total.value"].timeseries.values).toEqual([0, 1]);
  });

  test("can make an attribute a string, which an expression then refuses by name", () => {
    const transitions = [
      ["a > b", timeout(1), { actions: [set("kind", "gold")] }],
      ["b > c", timeout({ expr: "kind" })],
    ];
    const { status, diagnostics } = traced({ people: population(1, transitions, { attributes: { kind: 1 } }) });
    expect([status, diagnostics[0].message]).toEqual(["failed", expect.stringContaining('"kind" is a string')]);
  });
});

describe("a timeout that outlasts a refused trigger", () => {
  test.each([timeout(2.5), rate(20)])("keeps the place among ties that it took on entry, after %j", (refused) => {
    const people = population(2, [
      ["a > c", refused, { guard: "false" }],
      ["a > b", timeout(3)],
    ]);
    const report = traced({ people }, { duration: 3, outputs: [series("people.inState.b", 1)] });
    expect(moves(report)).toEqual(["3 0 b", "3 1 b"]);
    expect(report.results["people.inState.b"].timeseries.values).toEqual([0, 0, 0, 2]);
  });

  test("is cancelled when the agent leaves the state", () => {
    const people = population(1, [
      ["a > b", timeout(1), { guard: "true" }],
      ["a > c", timeout(3)],
    ]);
    const report = traced({ people });
    expect([moves(report), report.finalTime]).toEqual([["1 0 b"], 1]);
  });
});
