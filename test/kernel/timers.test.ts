import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { documentOf, libraryOf, runOf } from "../support/models.ts";

function runWith(create, duration = 1000) {
  const libraries = [libraryOf({ probe: [{}, create] })];
  return runOf(documentOf({ probe: ["test.probe"] }, [], { duration }), { libraries }).run();
}

describe("timers", () => {
  it("fire as a sorted list would have them, under any mix of setting, cancelling and rescheduling", () => {
    const command = fc.tuple(fc.constantFrom("set", "set", "cancel", "reschedule"), fc.nat(6), fc.nat(200));
    const script = fc.array(fc.array(command, { maxLength: 12 }), { minLength: 1, maxLength: 60, size: "max" });
    const fires = (batches) => {
      let list = [];
      const handles = [];
      const [fired, expected] = [[], []];
      const report = runWith(({ timers, kernel }) => {
        const remaining = [...batches];
        const act = () => {
          for (const [action, delay, pick] of remaining.shift() ?? []) {
            const id = action === "set" ? handles.length + 1 : (pick % (handles.length || 1)) + 1;
            const isPending = list.some((timer) => timer.id === id);
            list = list.filter((timer) => timer.id !== id);
            if (action === "set") handles.push(timers.after(delay));
            else if (action === "cancel") expect(timers.cancel(handles[id - 1] ?? -1)).toBe(isPending);
            else if (isPending) timers.reschedule(handles[id - 1], kernel.now + delay);
            if (action === "set" || (action === "reschedule" && isPending)) list.push({ id, time: kernel.now + delay });
          }
          list.sort((a, b) => a.time - b.time);
        };
        return {
          start: act,
          timerFired(id) {
            fired.push({ id, time: kernel.now });
            expected.push(list.shift());
            act();
          },
        };
      });
      expect(report.diagnostics).toEqual([]);
      expect(fired).toEqual(expected);
      expect(list).toEqual([]);
      expect(report).toMatchObject({ reason: "quiescent", finalTime: fired.at(-1)?.time ?? 0 });
    };
    fc.assert(fc.property(script, fires), { seed: 2, numRuns: 200 });
  });

  it.each([
    ["a negative delay", (timers) => timers.after(-1), "negative delay"],
    ["a time that is not a number", (timers) => timers.after(Number.NaN), "not finite"],
    ["an infinite time", (timers) => timers.at(Number.POSITIVE_INFINITY), "not finite"],
    ["a past time", (timers) => timers.at(-1), "past"],
    ["rescheduling what is not pending", (timers) => timers.reschedule(-1, 1), "not pending"],
  ])("refuse %s", (_, act, cause) => {
    const { status, diagnostics } = runWith(({ timers }) => ({ start: () => act(timers) }));
    expect(status).toBe("failed");
    expect(diagnostics[0].message).toContain(cause);
  });

  it("fire at exactly the duration, and not after it", () => {
    const fired = [];
    const report = runWith(
      ({ timers }) => ({ start: () => [timers.at(5), timers.at(5.001)], timerFired: (id) => fired.push(id) }),
      5,
    );
    expect(fired).toEqual([1]);
    expect(report).toMatchObject({ reason: "endTime", finalTime: 5 });
  });
});
