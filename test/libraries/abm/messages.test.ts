import { describe, expect, test } from "vitest";
import * as bundle from "../../../dist/index.js";
import { documentOf, runOf } from "../../support/models.ts";
import { eventsOf, message, moves, numbered, population, send, timeout } from "./charts.ts";

/** Agent 2 calls at time 1, and whoever hears it moves to `heard`. */
function call(size, to, network?, seed = 0) {
  const transitions = [
    ["idle > called", timeout(1), { guard: "me == 2", actions: [{ ...send("call", to), payload: { loud: true } }] }],
    ["idle > heard", message("call")],
    ["called > heard", message("call")],
  ];
  return runOf(documentOf(numbered(size, transitions, { network }), [], { seed }), { trace: true }).run();
}

const hearers = (report) =>
  moves(report)
    .slice(1)
    .map((move) => Number(move.split(" ")[1]));

describe("a message", () => {
  test.each([
    ["self", undefined, [2]],
    ["all", undefined, [0, 1, 2, 3, 4, 5, 6, 7]],
    ["connected", undefined, []],
    ["connected", { topology: "complete" }, [0, 1, 3, 4, 5, 6, 7]],
    ["connected", { topology: "random", p: 0 }, []],
    ["connected", { topology: "random", p: 1 }, [0, 1, 3, 4, 5, 6, 7]],
    ["connected", { topology: "smallWorld", k: 1, p: 0 }, [1, 3]],
    [undefined, { topology: "smallWorld", k: 7, p: 0 }, [0, 1, 3, 4, 5, 7]],
    ["connected", { topology: "smallWorld", k: 50, p: 0.5 }, [0, 1, 3, 4, 5, 6, 7]],
  ])("to %s on the network %j reaches %j, in that order", (to, network, expected) => {
    expect(hearers(call(8, to, network))).toEqual(expected);
  });

  test("is announced once, with its recipient if it has just one", () => {
    const sent = (to) => eventsOf(call(4, to), "message.sent").map(({ payload }) => payload);
    const common = { topic: "call", fromAgent: "people[2]", payload: { loud: true } };
    expect(sent("all")).toEqual([common]);
    expect(sent("self")).toEqual([{ ...common, toAgent: "people[2]" }]);
  });

  test("to a random agent reaches the one announced, who may be the sender", () => {
    const recipients = Array.from({ length: 20 }, (_, seed) => {
      const report = call(3, "random", undefined, seed);
      expect(hearers(report).map((agent) => `people[${agent}]`)).toEqual([
        eventsOf(report, "message.sent")[0].payload.toAgent,
      ]);
      return hearers(report)[0];
    });
    expect(new Set(recipients)).toEqual(new Set([0, 1, 2]));
  });

  test("waits behind what is already due, and is one calendar entry", () => {
    const transitions = [
      ["a > b", timeout(1), { actions: [send("call", "all")] }],
      ["b > c", message("call")],
    ];
    const run = runOf(documentOf({ people: population(3, transitions) }));
    const counts = [1, 2, 3, 4].map(() => run.step() ?? run.read("people.inState.c"));
    expect(counts).toEqual([0, 0, 0, 3]);
  });

  test("passes down a chain of 50,000 agents without recursion", () => {
    const transitions = [
      ["a > b", timeout(1), { guard: "me == 0" }],
      ["a > b", message("on")],
    ];
    const options = { states: { b: { onEnter: [send("on")] } }, network: { topology: "smallWorld", k: 2, p: 0 } };
    const run = new bundle.Run(bundle.loadModel(documentOf(numbered(50_000, transitions, options))).experiment());
    expect([run.run().finalTime, run.read("people.inState.b")]).toEqual([1, 50_000]);
  });
});

describe("a message storm", () => {
  const storm = (size, to, budgets) => {
    const people = population(size, [["a > a", message("echo")]], { states: { a: { onEnter: [send("echo", to)] } } });
    return runOf(documentOf({ people }), { budgets });
  };

  test.each([
    ["self", "stepsPerInstant"],
    ["all", "pendingMessages"],
  ])("to %s hits the budget %s", (to, budget) => {
    const { status, reason, diagnostics } = storm(10, to, { [budget]: 5000 }).run();
    expect([status, reason, diagnostics[0].source]).toEqual(["aborted", "budgetExceeded", "people"]);
    expect(diagnostics[0].message).toContain(budget);
  });

  test("counts its recipients as work, so that a host keeps control", () => {
    const run = storm(1000, "all", {});
    let transitions = 0;
    run.subscribe(() => transitions++, { types: ["agent.transitioned"] });
    run.advance(500);
    expect([transitions, run.cancel().reason]).toEqual([1000, "cancelled"]);
  });
});
