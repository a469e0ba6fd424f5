import { evaluate } from "../../network/evaluate.ts";
import { binary, call, clock, dt, type Formula, shifted } from "../../network/formula.ts";
import { clockAt } from "../../read/settings.ts";
import type { Site } from "../site.ts";
import type { Builtin, Builtins } from "./builtin.ts";

/** The share of a step by which a time may miss the grid through rounding. */
const slack = 1e-6;

function now({ network }: Site): Formula {
  return shifted(clock, network.settings.start);
}

function since(time: Formula, site: Site): Formula {
  if (time.kind !== "number") return binary(now(site), "-", time);
  return shifted(clock, -clockAt(time.value, site.network.settings));
}

/** Whether `time` has come. Vensim takes the nearest step, XMILE the first that is not before it. */
function reached(time: Formula, site: Site): Formula {
  const { settings } = site.network;
  if (settings.vensim) return binary(binary(now(site), "+", binary(dt, "/", 2)), ">", time);
  if (time.kind === "number") return binary(clock, ">=", clockAt(time.value, settings));
  return binary(binary(now(site), "+", binary(dt, "*", slack)), ">=", time);
}

function pulse([amount, first, interval]: Formula[], site: Site): Formula {
  if (site.network.settings.vensim) {
    const reading = "PULSE is read as XMILE's (amount, first time), not as Vensim's (start, width)";
    site.network.findings.warn(site.locate(), `\`${site.owner.label}\`: ${reading}`);
  }
  const elapsed = site.share(binary(since(first, site), "+", binary(dt, "*", slack)));
  const knownInterval = interval ? evaluate(interval) : 0;
  let phase = elapsed;
  if (knownInterval === undefined) {
    const period = site.share(interval);
    phase = call("if", binary(period, ">", 0), binary(elapsed, "%", period), elapsed);
  } else if (knownInterval > 0) phase = binary(elapsed, "%", interval);
  return call("if", binary(binary(elapsed, ">=", 0), "&&", binary(phase, "<", dt)), binary(amount, "/", dt), 0);
}

function ramp([slope, start, end]: Formula[], site: Site): Formula {
  if (!end) return binary(slope, "*", call("max", since(start, site), 0));
  return binary(slope, "*", call("max", binary(call("min", now(site), end), "-", start), 0));
}

function wave(name: string): Builtin {
  const translate: Builtin["translate"] = ([amplitude, period], site) =>
    binary(amplitude, "*", call(name, binary(binary(binary(2, "*", call("pi")), "*", now(site)), "/", period)));
  return { arity: [2, 2], translate };
}

export const time: Builtins = {
  time: { arity: [0, 0], translate: (_, site) => now(site) },
  dt: { arity: [0, 0], translate: () => dt },
  starttime: { arity: [0, 0], translate: (_, { network }) => network.settings.start },
  stoptime: { arity: [0, 0], translate: (_, { network }) => network.settings.stop },
  saveper: { arity: [0, 0], translate: (_, { network }) => network.settings.saveInterval },
  step: { arity: [2, 2], translate: ([height, start], site) => call("if", reached(start, site), height, 0) },
  pulse: { arity: [2, 3], translate: pulse },
  ramp: { arity: [2, 3], translate: ramp },
  sinwave: wave("sin"),
  coswave: wave("cos"),
};
