import { describe, expect, test } from "vitest";
import { inspectModel } from "../../../src/libraries/load.ts";
import { documentOf, runOf } from "../../support/models.ts";
import { arrive, depart, message, population, rate, send, set, timeout } from "./charts.ts";

const CHART = "/agent/behavior";
const FIRST = `${CHART}/transitions/0`;
const model = { parameters: [{ name: "beta", default: 1e9 }] };

const plain = (size, options?) => population(size, [["well > ill", timeout(1)]], options);
const triggered = (trigger) => population(1, [["well > ill", trigger]]);
const acting = (action) =>
  population(1, [["well > ill", timeout(1), { actions: [action] }]], { attributes: { age: 1 } });

function edited(edit) {
  const people = acting(set("age", 2));
  edit(people[1].agent);
  return people;
}

function problemsOf(components) {
  const { problems } = inspectModel(documentOf(components, [], {}, model));
  return problems
    .filter(({ pointer }) => pointer.startsWith("/model/components"))
    .map(({ severity, code, pointer, fix }) => [
      severity,
      code,
      pointer.replace(/^\/model\/components\/0(\/params)?/, ""),
      fix,
    ]);
}

describe("at load", () => {
  test.each([
    [
      "unknown-state",
      `${CHART}/initial`,
      "`well`?",
      edited(({ behavior }) => Object.assign(behavior, { initial: "wel" })),
    ],
    [
      "unknown-state",
      `${FIRST}/to`,
      "`ill`?",
      edited(({ behavior }) => Object.assign(behavior.transitions[0], { to: "il" })),
    ],
    ["duplicate-id", `${CHART}/states/2/id`, "rename", edited(({ behavior }) => behavior.states.push({ id: "ill" }))],
    [
      "duplicate-id",
      "/agent/attributes/1/name",
      "rename",
      edited(({ attributes }) => attributes.push({ name: "age" })),
    ],
    [
      "unknown-name",
      "/agent/attributes/0/init/expr",
      "",
      plain(1, { attributes: { early: { expr: "late" }, late: 1 } }),
    ],
    ["unknown-state", `${FIRST}/trigger/rate/expr`, "`inState.ill`?", triggered(rate("people.inState.il"))],
    [
      "reserved-event",
      `${FIRST}/actions/0/event`,
      "of your own",
      acting({ type: "emit", event: "sim.completed", payload: { reason: "endTime" } }),
    ],
    ["reserved-event", `${FIRST}/actions/0/event`, "of your own", acting({ type: "emit", event: "entity.moved" })],
    ["unknown-port", `${FIRST}/trigger/port`, "`in`", triggered({ ...arrive, port: "out" })],
    ["unknown-port", `${FIRST}/actions/0/port`, "`out`", acting({ ...depart, port: "exit" })],
    ["unconnected-port", "", "connection", acting(depart)],
    ["unknown-attribute", `${FIRST}/actions/0/target`, "`age`?", acting(set("agee", 1))],
    ["unknown-attribute", `${FIRST}/actions/0/target`, "ops.variable", acting(set("beta", 1))],
    ["not-writable", `${FIRST}/actions/0/target`, "ops.variable", acting(set("people.count", 1))],
    ["invalid-size", "/size", "0 or more", plain(-1)],
    ["limit-exceeded", "/size", "`agents`", plain({ expr: "10 ^ 12" })],
    ["limit-exceeded", "/network", "`networkEdges`", plain(1e6, { network: { topology: "random", p: 0.5 } })],
  ])("%s at %s is an error", (code, pointer, fix, people) => {
    expect(problemsOf({ people })).toEqual([["error", code, pointer, expect.stringContaining(fix)]]);
  });

  test.each([
    ["unreachable-state", `${CHART}/states/2`, plain(1, { states: { lost: {} } })],
    ["idle-trigger", `${FIRST}/trigger/topic`, triggered(message("never"))],
    ["idle-trigger", `${FIRST}/trigger`, triggered(arrive)],
    ["no-neighbours", `${FIRST}/actions/0`, acting(send("hello"))],
    ["network-setting", "/network", plain(1, { network: { topology: "random" } })],
    ["network-setting", "/network/k", plain(1, { network: { topology: "complete", k: 3 } })],
  ])("%s at %s is a warning", (code, pointer, people) => {
    expect(problemsOf({ people })).toEqual([["warning", code, pointer, expect.any(String)]]);
  });

  test("populations share the limit on agents", () => {
    expect(problemsOf({ a: plain(15e6), b: plain(15e6) })).toMatchObject([
      ["error", "limit-exceeded", "/model/components/1/params/size", expect.any(String)],
    ]);
  });

  test("a complete network has no edges to count", () => {
    expect(problemsOf({ people: plain(1e7, { network: { topology: "complete" } }) })).toEqual([]);
  });
});

test("a size from a parameter is held to the limit when the run starts", () => {
  const { status, diagnostics } = runOf(documentOf({ people: plain({ param: "beta" }) }, [], {}, model)).run();
  expect([status, diagnostics[0].message]).toEqual(["failed", expect.stringContaining("raise the `agents` limit")]);
});

describe("what is left to the run", () => {
  test("a negative constant rate is pointed out, and fails it", () => {
    const people = triggered(rate(-1));
    expect(problemsOf({ people })).toEqual([["warning", "negative-rate", `${FIRST}/trigger/rate`, "give 0 or more"]]);
    expect(runOf(documentOf({ people })).run()).toMatchObject({ status: "failed", finalTime: 0 });
  });

  test("an entity that lacks an attribute of the agents fails it, even if no agent ever departs", () => {
    const components = {
      people: plain(1, { attributes: { age: 1 } }),
      door: ["des.source", { interarrival: 2 }],
      walk: ["des.delay", { duration: { expr: "age" } }],
      exit: ["des.sink"],
    };
    expect(runOf(documentOf(components, ["door > walk > exit"])).run()).toMatchObject({
      status: "failed",
      finalTime: 2,
    });
  });

  test("an event of the standard may be emitted with the standard's payload", () => {
    const people = acting({ type: "emit", event: "metric.updated", payload: { name: "age", value: 1 } });
    expect(problemsOf({ people })).toEqual([]);
  });
});
