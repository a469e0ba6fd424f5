import { describe, expect, it, vi } from "vitest";
import { TimerWheel } from "../../src/kernel/timer-wheel.ts";
import { documentOf, libraryOf, runOf } from "../support/models.ts";

/** Delays that suit the wheel, and delays chosen to defeat it. */
const delays = {
  exponential: (stream) => stream.exponential(),
  "whole numbers": (stream) => stream.pick(4),
  "one value": () => 7,
  "many scales": (stream) => 10 ** (stream.pick(13) - 6) * stream.uniform(),
  "a tight cluster and a far one": (stream) => (stream.pick(2) ? 1 + stream.uniform() * 1e-9 : 1e6),
  "a pace that changes": (stream, count) => stream.exponential() * (Math.floor(count / 5000) % 2 ? 1e4 : 1e-2),
};

describe.each([5, 60, 3000])("%d pending timers", (population) => {
  it.each(Object.entries(delays))("fire by time and then by order of setting, with delays of %s", (_, delayOf) => {
    const set = [];
    const fired = [];
    const probe = ({ timers, stream, kernel }) => {
      const add = () => {
        const time = kernel.now + delayOf(stream, set.length);
        set.push({ time, token: set.length, handle: timers.at(time, set.length) });
      };
      return {
        start() {
          while (set.length < population) add();
        },
        timerFired(token) {
          fired.push([kernel.now, token]);
          if (set.length > 20_000) return;
          add();
          const victim = set[set.length - 1 - stream.pick(population)];
          if (stream.pick(3) > 0 || !timers.cancel(victim.handle)) return;
          victim.isCancelled = true;
          add();
        },
      };
    };
    const libraries = [libraryOf({ probe: [{}, probe] })];
    runOf(documentOf({ probe: ["test.probe"] }, [], { duration: 1e300 }), { libraries }).run();
    const expected = set.filter(({ isCancelled }) => !isCancelled).sort((a, b) => a.time - b.time);
    expect(fired.join(" ") === expected.map(({ time, token }) => [time, token]).join(" ")).toBe(true);
    expect(fired.length).toBeGreaterThan(10_000);
  });
});

function runProbe(probe) {
  const libraries = [libraryOf({ probe: [{}, probe] })];
  return runOf(documentOf({ probe: ["test.probe"] }, [], { duration: 1000 }), { libraries }).run();
}

it("does not cut time anew over and over for a cluster that no ticks can part", () => {
  const rebuild = vi.spyOn(TimerWheel.prototype, "rebuild");
  let fired = 0;
  runProbe(({ timers, stream }) => {
    const add = () => timers.after(100 + stream.uniform() * 1e-3);
    return {
      start() {
        for (let count = 0; count < 10_000; count++) add();
      },
      timerFired: () => ++fired <= 10_000 && add(),
    };
  });
  const rebuilds = rebuild.mock.calls.length;
  rebuild.mockRestore();
  expect(fired).toBe(20_000);
  expect(rebuilds).toBeLessThan(20);
});

it("loses no timer behind one that is cancelled and then set again in the same turn", () => {
  const fired = [];
  runProbe(({ timers, kernel }) => {
    const turn = timers.takeTurn();
    let shared: number;
    return {
      start() {
        timers.at(1, 1);
        for (let time = 2; time <= 12; time++) kernel.schedule(time, () => {});
        shared = timers.inTurn(20, turn, 2);
      },
      timerFired(token) {
        fired.push(token);
        if (token !== 1) return;
        timers.cancel(shared);
        // So many now come first that it has to wait in the heap.
        for (const time of [1.5, 1.4, 1.3, 1.2]) kernel.schedule(time, () => {});
        timers.inTurn(20, turn, 2);
        timers.at(20, 3);
      },
    };
  });
  expect(fired).toEqual([1, 2, 3]);
});
