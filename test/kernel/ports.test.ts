import { describe, expect, it } from "vitest";
import { arrivalsAt, documentOf, final, libraryOf, runOf } from "../support/models.ts";

const OUT = { ports: [{ id: "out", direction: "out" }] };
const IN = { ports: [{ id: "in", direction: "in", multiple: true }] };

/** Blocks everything until time 5. */
const door = (context) => ({
  start: () => context.timers.at(5),
  receive: () => context.now >= 5,
  timerFired: () => context.input("in").reportReady(),
});

function runBetween(sender, receiver = door, trace = false) {
  const libraries = [libraryOf({ sender: [OUT, sender], receiver: [IN, receiver] })];
  return runOf(documentOf({ a: ["test.sender"], b: ["test.receiver"] }, ["a > b"]), { libraries, trace });
}

const transfer = (sender, receiver = door) => runBetween(sender, receiver, true).run();

/** Sends three jobs at the start, and acts on them at `time`. */
const threeJobs =
  (time, act, log = []) =>
  (context) => {
    const jobs = [];
    return {
      start() {
        for (let count = 0; count < 4; count++) jobs.push(context.createEntity("job"));
        for (const job of jobs.slice(0, 3)) log.push(`sent ${context.output("out").send(job)}`);
        if (time === undefined) act(context, jobs);
        else context.timers.at(time);
      },
      timerFired: () => act(context, jobs),
      blocked: (id) => log.push(`blocked ${id}`),
      delivered: (id, wasBlocked) => log.push(`delivered ${id} ${wasBlocked}`),
    };
  };

const namesAt = (report) => arrivalsAt(report, "b").map(([, name]) => name);

describe("escrow", () => {
  it("tells the sender once of a block, and redelivers oldest first", () => {
    const log = [];
    const report = transfer(threeJobs(1, () => {}, log));
    expect(log.join()).toBe(
      "sent 1,sent 2,sent 3,blocked 1,blocked 2,blocked 3,delivered 1 true,delivered 2 true,delivered 3 true",
    );
    expect(arrivalsAt(report, "b")).toEqual([
      [5, "job#1"],
      [5, "job#2"],
      [5, "job#3"],
    ]);
  });

  it.each([
    ["pending", undefined],
    ["blocked", 1],
  ])("withdraws or replaces a %s transfer", (_, time) => {
    expect(namesAt(transfer(threeJobs(time, (context, jobs) => context.cancelTransfer(jobs[1]))))).toEqual([
      "job#1",
      "job#3",
    ]);
    const replaced = transfer(threeJobs(time, (context, jobs) => context.replaceTransfer(jobs[1], jobs[3])));
    expect(namesAt(replaced)).toEqual(["job#1", "job#4", "job#3"]);
  });

  it.each([
    ["cancelling a finished transfer", 6, (context, jobs) => context.cancelTransfer(jobs[0]), "finished"],
    ["sending an entity twice", 1, (context, jobs) => context.output("out").send(jobs[0]), "does not hold"],
    ["disposing of an entity passed on", 6, (context, jobs) => context.disposeEntity(jobs[0]), "does not hold"],
  ])("fails the run on %s", (_, time, act, cause) => {
    const [diagnostic] = transfer(threeJobs(time, act)).diagnostics;
    expect(diagnostic).toMatchObject({ code: "component.failure", source: "a", operation: "handle", time });
    expect(diagnostic.message).toContain(cause);
  });

  it("does not let a receiver use an entity and block it too", () => {
    const cheat = (context) => ({ receive: (entity) => Boolean(context.disposeEntity(entity)) });
    expect(
      transfer(
        threeJobs(1, () => {}),
        cheat,
      ).diagnostics[0],
    ).toMatchObject({ source: "b", operation: "receive" });
  });

  it("says so when a run goes quiet with entities blocked", () => {
    const report = transfer(
      threeJobs(1, () => {}),
      () => ({ receive: () => false }),
    );
    expect(report).toMatchObject({ status: "completed", reason: "quiescent" });
    expect(report.diagnostics).toMatchObject([
      { code: "run.blocked", message: expect.stringContaining("3 from a at b") },
    ]);
  });
});

describe("message and value ports", () => {
  const ports = (direction) => [
    { id: "note", direction, kind: "message", multiple: true },
    { id: "level", direction, kind: "value", multiple: true },
  ];
  const seen = [];
  const library = libraryOf({
    talker: [
      { ports: ports("out") },
      (context) => ({
        start() {
          const payload = { items: [1] };
          context.sendMessage("note", payload);
          payload.items.push(2);
          context.setOutput("level", "high");
        },
      }),
    ],
    listener: [
      { ports: ports("in"), state: [{ id: "level", type: "string", description: "" }] },
      (context) => ({
        messageReceived: (port, payload, route) => seen.push([context.id, port, payload, route.params]),
        valueReceived: (_, value) => context.state("level").publishScalar(value),
      }),
      { readsConnectionParams: true },
    ],
  });

  it("deliver along every connection, with a payload that cannot change and the connection's params", () => {
    const components = { a: ["test.talker"], b: ["test.listener"], c: ["test.listener"] };
    const document = documentOf(components, ["a.note > b.note", "a.note > c.note", "a.level > c.level"], {
      outputs: [final("c.level"), final("b.level")],
    });
    document.model.connections[1].params = { gain: 2 };
    const report = runOf(document, { libraries: [library], trace: { types: ["message.*", "value.changed"] } }).run();
    expect(seen).toEqual([
      ["b", "note", { items: [1] }, {}],
      ["c", "note", { items: [1] }, { gain: 2 }],
    ]);
    expect(Object.isFrozen(seen[0][2].items)).toBe(true);
    expect(report.results).toEqual({ "c.level": { final: { value: "high" } }, "b.level": { final: { value: null } } });
    expect(report.trace.map(({ seq, source, payload }) => [seq, source, payload])).toEqual([
      [1, "a", { port: "level", value: "high" }],
      [2, "a", { from: "a", to: "b", port: "note" }],
      [3, "a", { from: "a", to: "c", port: "note" }],
    ]);
  });
});

describe("what is not an entity", () => {
  const acts = {
    send: (context, value) => context.output("out").send(value),
    "dispose of": (context, value) => context.disposeEntity(value),
  };

  it.each(Object.entries(acts))("is not taken for the first entity by a component that tries to %s it", (verb, act) => {
    for (const value of [undefined, null, Number.NaN, 0.5, 2 ** 29]) {
      const { diagnostics } = runBetween((context) => ({
        start() {
          context.createEntity("job");
          act(context, value);
        },
      })).run();
      expect(diagnostics[0]?.message).toContain(`cannot ${verb} an entity that this component does not hold`);
    }
  });
});

describe("a listener that comes or goes while several entities are on one connection", () => {
  const quietRun = () => runBetween(threeJobs(1, () => {}));

  it("hears of each one that was blocked before it came", () => {
    const [run, moved] = [quietRun(), []];
    run.runThrough(2);
    run.subscribe(({ payload }) => moved.push(payload.entityId), { types: ["entity.moved"] });
    run.run();
    expect(moved).toEqual(["job#1", "job#2", "job#3"]);
  });

  it("may hand over to another in the middle of their redelivery", () => {
    const [run, moved] = [quietRun(), []];
    const listen = (name) => {
      const leave = run.subscribe(
        ({ payload }) => {
          moved.push(`${name} ${payload.entityId}`);
          leave();
          if (name === "first") listen("second");
        },
        { types: ["entity.moved"] },
      );
    };
    listen("first");
    expect(run.run().diagnostics).toEqual([]);
    expect(moved).toEqual(["first job#1", "second job#2"]);
  });
});
