import { describe, expect, it } from "vitest";
import { NO_ENTITY } from "../../src/kernel/entities.ts";
import { documentOf, libraryOf, runOf } from "../support/models.ts";

const OUT = { id: "out", direction: "out" };
const IN = { id: "in", direction: "in", multiple: true };
const SEEDS = [1, 2, 3, 4, 5, 6];
const PROMPT = 0;
const BURST = 1;

/** Components that log all they do, and take the shortcuts only if `isQuick`. Whole times put ties everywhere. */
function componentsOf({ isQuick, closes, failsAt, stopsAt }, log, taken) {
  const noteFor = (context) => (text) => {
    log.push(`${context.now} ${context.id} ${text}`);
    if (log.length === stopsAt) context.kernel.requestStop();
    if (log.length === failsAt) throw new Error("broken");
  };
  const senderOf = (note) => ({
    blocked: (id) => note(`blocked ${id}`),
    delivered: (id, wasBlocked) => note(wasBlocked ? `unblocked ${id}` : "delivered"),
  });

  /** It does not wait for a delivery, so several of its entities may be blocked at once. */
  const feeder = (context) => {
    const note = noteFor(context);
    const wait = () => context.timers.after(1 + context.stream.pick(9));
    return {
      ...senderOf(note),
      start: wait,
      timerFired() {
        wait();
        const job = context.createEntity("job");
        if (!isQuick) context.output("out").send(job);
        else if (context.output("out").sendLast(job)) {
          taken.add("sendLast");
          note("delivered");
        }
      },
    };
  };

  /** It serves one entity at a time, and now and then refuses one although it is free. */
  const desk = (context) => {
    const note = noteFor(context);
    const [input, output] = [context.input("in"), context.output("out")];
    let isBusy = false;
    const receive = (job) => {
      if (isBusy) return false;
      note(`is offered ${context.entities.nameOf(job)}`);
      if (context.stream.pick(8) === 0) return false;
      isBusy = true;
      input.isClosed = closes;
      context.timers.after(context.stream.pick(4), job);
      return true;
    };
    return {
      ...senderOf(note),
      receive,
      timerFired(job) {
        isBusy = false;
        input.isClosed = false;
        if (!isQuick) {
          output.send(job);
          return input.reportReady();
        }
        if (output.sendLast(job, input)) note("delivered");
        const next = input.takeOffer();
        if (next === NO_ENTITY) return;
        taken.add("takeOffer");
        input.answer(receive(next));
      },
    };
  };

  /** It sets rows of prompts, some of which are split by a timer with no delay. */
  const ticker = (context) => {
    const note = noteFor(context);
    const prompts = context.timers.prompts(PROMPT);
    return {
      start: () => context.timers.after(1, BURST),
      timerFired(token) {
        if (token === PROMPT) {
          note("is prompted");
          while (isQuick && prompts.takeNext()) {
            taken.add("takeNext");
            note("is prompted");
          }
        } else if (token === BURST) {
          prompts.addSeveral(1 + context.stream.pick(3));
          if (context.stream.pick(2) === 0) context.timers.after(0, BURST + 1);
          prompts.addSeveral(2);
          context.timers.after(9, BURST);
        } else note("is interrupted");
      },
    };
  };

  return libraryOf({ feeder: [{ ports: [OUT] }, feeder], desk: [{ ports: [IN, OUT] }, desk], ticker: [{}, ticker] });
}

function play(seed, isQuick, { closes = false, failsAt = 0, stopsAt = 0, ...options } = {}) {
  const [log, taken] = [[], new Set()];
  const components = {
    left: ["test.feeder"],
    right: ["test.feeder"],
    first: ["test.desk"],
    second: ["test.desk"],
    ticker: ["test.ticker"],
    end: ["des.sink"],
  };
  const document = documentOf(components, ["left > first > second > end", "right > first"], { seed, duration: 150 });
  const libraries = [componentsOf({ isQuick, closes, failsAt, stopsAt }, log, taken)];
  const report = runOf(document, { libraries, ...options }).run();
  return { log, report, taken: [...taken].sort() };
}

/** Returns the run that took the shortcuts. */
function expectAsPlain(seed, options) {
  const [quick, plain] = [play(seed, true, options), play(seed, false, options)];
  expect(quick.log).toEqual(plain.log);
  expect(quick.report).toEqual(plain.report);
  return quick;
}

/** A young run takes few shortcuts, so these start well into it. */
const LATE_PLACES = Array.from({ length: 60 }, (_, index) => 200 + index);

describe("a callback that takes the next step itself", () => {
  it.each([
    ["refuses", false],
    ["is closed", true],
  ])("has the order and the transfer ids of the plain calls, when a busy receiver %s", (_, closes) => {
    for (const seed of SEEDS) {
      const { log, report, taken } = expectAsPlain(seed, { closes });
      expect(report.status).toBe("completed");
      expect(taken).toEqual(["sendLast", "takeNext", "takeOffer"]);
      expect(log.join()).toContain("first unblocked");
    }
  });

  it("takes none while somebody listens, and gives the events of the plain calls", () => {
    for (const seed of SEEDS) {
      const { log, taken } = expectAsPlain(seed, { trace: true });
      expect(taken).toEqual([]);
      expect(log).toEqual(play(seed, true).log);
    }
  });

  it("makes no offer to a closed port", () => {
    const log = [];
    const wall = (context) => ({
      start() {
        context.input("in").isClosed = true;
      },
      receive: () => log.push("offered"),
    });
    const sender = (context) => ({
      start: () => context.timers.after(1),
      timerFired() {
        if (context.now < 90) context.timers.after(1);
        else log.push(`accepted ${context.output("out").sendLast(context.createEntity("job"))}`);
      },
      blocked: (id) => log.push(`blocked ${id}`),
    });
    const libraries = [libraryOf({ sender: [{ ports: [OUT] }, sender], wall: [{ ports: [IN] }, wall] })];
    runOf(documentOf({ a: ["test.sender"], b: ["test.wall"] }, ["a > b"]), { libraries }).run();
    expect(log).toEqual(["blocked 1", "accepted false"]);
  });

  it("runs out of a budget of steps exactly where the plain calls do", () => {
    for (const steps of LATE_PLACES) {
      const { report } = expectAsPlain(1, { budgets: { steps } });
      expect(report.reason).toBe("budgetExceeded");
    }
  });

  it("takes none after a request to stop", () => {
    for (const stopsAt of LATE_PLACES) expect(expectAsPlain(2, { stopsAt }).report.reason).toBe("requested");
  });

  it("has a failure put down to the component and the operation that the plain calls name", () => {
    const culprits = LATE_PLACES.map((failsAt) => expectAsPlain(3, { failsAt }).report.diagnostics[0]);
    expect(culprits.map(({ source, operation }) => `${source} ${operation}`)).toEqual(
      expect.arrayContaining(["left handle", "first handle", "first receive", "second receive", "ticker handle"]),
    );
  });
});
