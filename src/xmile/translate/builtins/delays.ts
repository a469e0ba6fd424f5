import { evaluate } from "../../network/evaluate.ts";
import { binary, call, dt, type Formula, formulaOf, type Operand } from "../../network/formula.ts";
import type { Part } from "../../network/network.ts";
import type { Site } from "../site.ts";
import type { Builtin, Builtins } from "./builtin.ts";
import { safeDivide } from "./mathematics.ts";

type Cascade = (input: Formula, stageTime: Formula, order: number, initial: Formula, site: Site) => Operand;

const smooth: Cascade = (input, stageTime, order, initial, site) => {
  let upstream: Operand = input;
  for (let stage = 1; stage < order; stage++) {
    upstream = follow(site.helper(`smooth ${stage}`).stock(initial), upstream, stageTime, site);
  }
  return follow(site.result("smooth").stock(initial), upstream, stageTime, site);
};

function follow(level: Part, target: Operand, time: Formula, site: Site): Part {
  level.inflows.push(site.helper("change").flow(binary(binary(target, "-", level), "/", time)));
  return level;
}

const materialDelay: Cascade = (input, stageTime, order, initial, site) => {
  let flow = site.helper("entering").flow(input);
  for (let stage = 1; stage <= order; stage++) {
    const level = site.helper(`stage ${stage}`).stock(binary(initial, "*", stageTime));
    level.inflows.push(flow);
    flow = site.helper(`leaving ${stage}`).flow(binary(level, "/", stageTime));
    level.outflows.push(flow);
  }
  return flow;
};

/** Without an `order`, the third argument gives it. */
function staged(cascade: Cascade, order?: number): Builtin {
  const translate: Builtin["translate"] = ([input, time, ...rest], site) => {
    const stages = order ?? orderOf(rest[0], site);
    const initial = rest[order ? 0 : 1];
    const shared = initial ? input : site.share(input);
    const stageTime = site.share(stages === 1 ? time : binary(time, "/", stages));
    return cascade(shared, stageTime, stages, initial && stages > 1 ? site.share(initial) : (initial ?? shared), site);
  };
  return { arity: order ? [2, 3] : [3, 4], kind: "memory", translate };
}

function orderOf(formula: Formula, site: Site): number {
  const order = site.network.startingValue(formula);
  if (order === undefined) {
    throw site.refusal("arguments", "the order of a delay or smooth must follow from constants by simple arithmetic");
  }
  if (order < 1) throw site.refusal("arguments", `the order of a delay or smooth must be at least 1, not ${order}`);
  return Math.floor(order);
}

function pipeline(role: string, input: Formula, delay: Formula, initial: Operand, site: Site): Part {
  const part = site.result(role);
  part.type = "ops.pipeline";
  part.input = input;
  part.equations = { delay };
  part.initial = formulaOf(initial);
  return part;
}

/** The time is rounded to whole steps. Vensim keeps its first value. */
function fixedDelay([given, time, initial]: Formula[], site: Site): Operand {
  const { settings } = site.network;
  const known = evaluate(time);
  if (known === 0 && !settings.vensim) return given;
  const input = initial ? given : site.share(given);
  const held = settings.vensim && known === undefined ? site.helper("delay time").stock(time) : time;
  const steps = (known ?? Number.NaN) / settings.dt;
  const isWhole = Math.abs(steps - Math.round(steps)) < 1e-9;
  const delay = isWhole ? time : binary(call("round", binary(held, "/", dt)), "*", dt);
  return pipeline("delay", input, delay, initial ?? input, site);
}

function trend(input: Formula, time: Formula, initialTrend: Formula | undefined, site: Site): Formula {
  const start = initialTrend ? binary(input, "/", binary(1, "+", binary(initialTrend, "*", time))) : input;
  const average = follow(site.helper("average").stock(start), input, time, site);
  const scale = site.network.settings.vensim ? call("abs", average) : average;
  return safeDivide(binary(input, "-", average), binary(scale, "*", time), 0, site);
}

function forecast([given, time, horizon, initialTrend]: Formula[], site: Site): Formula {
  const input = site.share(given);
  return binary(input, "*", binary(1, "+", binary(trend(input, site.share(time), initialTrend, site), "*", horizon)));
}

function integral([rate, initial]: Formula[], site: Site): Part {
  const level = site.result("level").stock(initial);
  level.inflows.push(site.helper("change").flow(rate));
  return level;
}

export const delays: Builtins = {
  init: { arity: [1, 1], kind: "memory", translate: ([x], site) => site.result("initial").stock(x) },
  integ: { arity: [2, 2], kind: "memory", translate: integral },
  previous: {
    arity: [1, 2],
    kind: "memory",
    translate: ([x, initial], site) => pipeline("previous", x, dt, initial ?? 0, site),
  },
  self: {
    arity: [0, 0],
    translate: (_, site) => {
      site.particulars++;
      return site.owner;
    },
  },
  "active initial": {
    arity: [2, 2],
    kind: "memory",
    translate: ([active, initial], site) => Object.assign(site.result("active").compute(active), { atStart: initial }),
  },
  delay: { arity: [2, 3], kind: "memory", translate: fixedDelay },
  delay1: staged(materialDelay, 1),
  delay3: staged(materialDelay, 3),
  delayn: staged(materialDelay),
  smth1: staged(smooth, 1),
  smth3: staged(smooth, 3),
  smthn: staged(smooth),
  trend: {
    arity: [2, 3],
    kind: "memory",
    translate: ([input, time, initial], site) => trend(site.share(input), site.share(time), initial, site),
  },
  forcst: { arity: [3, 4], kind: "memory", translate: forecast },
};
