import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCase } from "../../src/conformance/run-case.ts";
import { loadSuite } from "../../src/conformance/suite.ts";
import { caseOf, completed, lifeOfA, lifeOfB, lines, pairResults, started, suiteFolder } from "./suites.ts";

const load = (modules, files?) => loadSuite(join(suiteFolder(modules, files).path, "child/manifest.json"));
const mode = (floatMode) => [{ case: "one", results: { comparison: { floatMode } } }];
const ofParent = { extends: ["parent@1.0.0"] };

describe("a suite", () => {
  it("has each ancestor's cases once, before those of its children", () => {
    const cases = load({
      child: { extends: ["right@1.0.0", "left@1.0.0"], cases: [caseOf("c")] },
      left: { ...ofParent, cases: [caseOf("l")] },
      right: { ...ofParent, cases: [caseOf("r")] },
      parent: { cases: [caseOf("p1"), caseOf("p2")] },
    });
    expect(cases.map(({ id }) => id)).toEqual(["p1", "p2", "r", "l", "c"]);
  });

  it.each([
    ["a cycle", { parent: { extends: ["child@1.0.0"] } }, /cycle: child@1.0.0 -> parent@1.0.0 -> child@1.0.0/],
    ["a parent of another version", { parent: { version: "2.0.0" } }, /parent@1.0.0, which no manifest declares/],
    ["two parents of one name", { twin: { id: "parent" } }, /both declare/],
    ["a replaced case", { child: { ...ofParent, cases: [caseOf("one")] } }, /replaces the case one of parent/],
    ["a weaker comparison", { child: { ...ofParent, assertions: mode("number") } }, /weakens/],
    ["an assertion about no case", { parent: { assertions: mode("bits") } }, /unknown case one/],
  ])("is refused for %s", (_, modules, message) => {
    expect(() => load({ child: ofParent, parent: { cases: [caseOf("one")] }, ...modules })).toThrow(message);
  });
});

describe("results", () => {
  const negativeZero = { "results.json": JSON.stringify(pairResults).replace(":0", ":-0.0") };
  const lenient = { cases: [caseOf("one")], assertions: mode("number") };

  it("tell the two zeros apart, unless the case's own module says otherwise and no child objects", () => {
    const statusOf = (modules) => runCase(load(modules, negativeZero)[0]).status;
    expect(statusOf({ child: { cases: [caseOf("one")] } })).toBe("failed");
    expect(statusOf({ parent: lenient, child: { ...ofParent, assertions: mode("number") } })).toBe("passed");
    expect(statusOf({ parent: lenient, child: { ...ofParent, assertions: mode("bits") } })).toBe("failed");
  });

  it("must meet the parent's expectation as well as the child's", () => {
    const assertions = [{ case: "one", results: { path: "../right.json", comparison: { floatMode: "bits" } } }];
    const modules = { parent: { cases: [caseOf("one")] }, child: { ...ofParent, assertions } };
    expect(runCase(load(modules, { "results.json": {}, "right.json": pairResults })[0]).status).toBe("failed");
  });
});

describe("portable events", () => {
  const progress = { ...started, type: "sim.progress", payload: { progress: 0.5 } };

  it.each([
    ["passed", "entities pass each other", [started, ...lifeOfB, ...lifeOfA, completed]],
    [
      "passed",
      "telemetry and counters differ",
      [{ ...started, seq: 9, wallTime: 1 }, progress, ...lifeOfA, ...lifeOfB, completed],
    ],
    ["failed", "one entity's events are swapped", [started, ...lifeOfA.toReversed(), ...lifeOfB, completed]],
    ["failed", "an entity passes an event without an identity", [started, ...lifeOfA, completed, ...lifeOfB]],
    ["failed", "an event is missing", [started, ...lifeOfA, ...lifeOfB]],
  ])("have %s when %s", (status, _, events) => {
    const [only] = load(
      { child: { cases: [caseOf("one", { events: "events.ndjson" })] } },
      { "child/events.ndjson": lines(events) },
    );
    expect(runCase(only).status).toBe(status);
  });
});
