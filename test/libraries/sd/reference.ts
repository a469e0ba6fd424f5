import fc from "fast-check";
import { Stream } from "../../../src/random/stream.ts";
import { auxiliary, flow, stock, system } from "./models.ts";

// A formula is `{ text, value(read, time) }`. Models of them are integrated here by the plainest means.

const finite = (value) => {
  if (!Number.isFinite(value)) throw new RangeError("not finite");
  return value;
};
const constant = (number) => ({ text: number < 0 ? `(${number})` : `${number}`, value: () => number });
const named = (path) => ({ text: path, reads: [path], value: (read) => read(path) });
const clock = { text: "time()", value: (_read, time) => time };
const combine = (text, apply, ...parts) => ({
  text,
  reads: parts.flatMap((part) => part.reads ?? []),
  value: (read, time) => finite(apply(...parts.map((part) => () => part.value(read, time)))),
});
const forms = [
  (a) => a,
  (a, b) => combine(`(${a.text} - ${b.text})`, (x, y) => x() - y(), a, b),
  (a, b) => combine(`(0.125 * ${a.text} + ${b.text})`, (x, y) => 0.125 * x() + y(), a, b),
  (a, b) => combine(`(${a.text} / (1 + abs(${b.text})))`, (x, y) => x() / (1 + Math.abs(y())), a, b),
  (a, b) => combine(`min(${a.text}, ${b.text})`, (x, y) => Math.min(x(), y()), a, b),
  (a, b) => combine(`if(${a.text} > 1, ${b.text}, -0)`, (x, y) => (x() > 1 ? y() : -0), a, b),
  (a, b) => combine(`(${a.text} / floor(${b.text}))`, (x, y) => x() / Math.floor(y()), a, b),
];

const choice = fc.noBias(fc.nat(9999));
const recipe = fc.record({ form: choice, a: choice, b: choice, kind: choice, from: choice, to: choice, rank: choice });

/** Small and large, so that statements are written out, held in variables, and grouped into loops. */
export const models = fc
  .record({
    stocks: fc.array(recipe, { minLength: 1, maxLength: 30, size: "max" }),
    equations: fc.array(recipe, { minLength: 1, maxLength: 60, size: "max" }),
    share: fc.constantFrom(0.1, 0.2, 1),
    method: fc.constantFrom("euler", "rk4"),
    perUnit: fc.constantFrom(4, 10),
    isRandom: fc.constantFrom(false, false, true),
    mayFail: fc.constantFrom(false, false, true),
  })
  .map(build);

function build({ share, method, perUnit, isRandom, mayFail, ...recipes }) {
  const some = (list) => list.slice(0, Math.ceil(list.length * share));
  const pick = (list, index) => list[index % list.length];
  const leaves = [constant(2.5), constant(-1), clock, named("gain")];
  const stocks = some(recipes.stocks).map(({ a, rank }, index) => ({
    id: `s${index}`,
    path: `s${index}.value`,
    initial: a % 7,
    rank,
  }));
  leaves.push(...stocks.map(({ path }) => named(path)));
  const equations = some(recipes.equations).map(({ form, a, b, kind, from, to, rank }, index) => {
    const formula = pick(mayFail && kind % 7 === 0 ? forms.slice(-1) : forms.slice(0, -1), form)(
      pick(leaves, a),
      pick(leaves, b),
    );
    const isFlow = kind % 3 > 0;
    const [id, ends] = [`e${index}`, [...stocks, undefined]];
    const path = `${id}.${isFlow ? "rate" : "value"}`;
    leaves.push(named(path));
    const wiring = isFlow && { isFlow, from: pick(ends, from), to: pick(ends, to) };
    return { id, path, formula, rank, isRandom: isRandom && kind % 5 === 0, ...wiring };
  });
  // A bound reads only what needs no later stock, or the initial values would form a cycle.
  const early = [constant(3), constant(-2), clock, named("gain")];
  stocks.forEach((level, index) => {
    const { kind, from, to } = recipes.stocks[index];
    if (kind % 4 === 0) level.min = pick(early, from);
    if (kind % 5 === 0) level.max = pick(early, to);
    level.nonNegative = kind % 3 === 0;
    early.push(named(level.path));
    for (const { path, formula } of equations) {
      const isEarly = (name) => early.some(({ text }) => text === name);
      if (!isEarly(path) && (formula.reads ?? []).every(isEarly)) early.push(named(path));
    }
  });
  return { stocks, equations, method, perUnit, steps: 3 * perUnit };
}

const inDocumentOrder = (parts) => parts.toSorted((a, b) => a.rank - b.rank);

export function documentOfModel({ stocks, equations, method, perUnit, steps }, outputs) {
  const components = inDocumentOrder([...stocks, ...equations]).map((part) => {
    if (!part.formula) {
      return [
        part.id,
        stock(part.initial, { min: part.min?.text, max: part.max?.text, nonNegative: part.nonNegative }),
      ];
    }
    const { text } = part.formula;
    const value = part.isRandom ? { dist: "uniform", min: { expr: text }, max: { expr: `${text} + 1` } } : text;
    return [part.id, (part.isFlow ? flow : auxiliary)(value)];
  });
  const chains = equations.flatMap(({ id, from, to }) => [from && `${from.id} > ${id}`, to && `${id} > ${to.id}`]);
  const experiment = { method, dt: 1 / perUnit, duration: steps / perUnit, parameters: { gain: 0.75 }, outputs };
  return system(Object.fromEntries(components), chains.filter(Boolean), experiment);
}

/** The value of every path at each boundary, as far as the run gets. */
export function integrate({ stocks, equations, method, perUnit, steps }) {
  const dt = 1 / perUnit;
  const byPath = new Map([...stocks, ...equations].map((part) => [part.path, part]));
  const streams = new Map(equations.map(({ id }) => [id, new Stream(0, id)]));
  const draws = new Map();

  /** A reader of every path, given a reader of the levels. */
  const at = (levelOf, time, drawsAgain = false) => {
    const known = new Map([["gain", 0.75]]);
    const evaluate = (part) => {
      if (!part.formula) return levelOf(part, read);
      if (!part.isRandom) return part.formula.value(read, time);
      if (drawsAgain) {
        const min = part.formula.value(read, time);
        draws.set(part, min + (min + 1 - min) * streams.get(part.id).uniform());
      }
      return draws.get(part);
    };
    const read = (path) => {
      if (!known.has(path)) known.set(path, evaluate(byPath.get(path)) + 0);
      return known.get(path);
    };
    return read;
  };
  const within = ({ min, max, nonNegative }, level, read, time) => {
    const raised = min ? Math.max(level, min.value(read, time)) : level;
    const cut = max ? Math.min(raised, max.value(read, time)) : raised;
    return nonNegative ? Math.max(cut, 0) : cut;
  };
  const moved = (read, changes, time, drawsAgain = false) => {
    const raw = new Map(stocks.map((part, index) => [part, finite(read(part.path) + changes[index])]));
    const unclamped = at((part) => raw.get(part), time);
    const clamped = new Map(stocks.map((part) => [part, within(part, raw.get(part), unclamped, time)]));
    return at((part) => clamped.get(part), time, drawsAgain);
  };
  const slopes = (read) =>
    stocks.map((part) => {
      const sum = (end) =>
        equations.filter((each) => each[end] === part).reduce((total, { path }) => total + read(path), 0);
      return sum("to") - sum("from");
    });
  const increments = (read, time) => {
    const k1 = slopes(read);
    if (method === "euler") return k1.map((slope) => dt * slope);
    const along = (k, reach) =>
      slopes(
        moved(
          read,
          k.map((slope) => reach * slope),
          time + reach,
        ),
      );
    const k2 = along(k1, dt / 2);
    const k3 = along(k2, dt / 2);
    const k4 = along(k3, dt);
    return k1.map((_, index) => (dt / 6) * (k1[index] + 2 * k2[index] + 2 * k3[index] + k4[index]));
  };

  const history = [];
  try {
    let read = at((part, reader) => within(part, part.initial, reader, 0), 0, true);
    for (let step = 0; ; step++) {
      history.push(Object.fromEntries([...byPath.keys()].map((path) => [path, read(path)])));
      if (step === steps) return { history, failed: false };
      read = moved(read, increments(read, step / perUnit), (step + 1) / perUnit, true);
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { history, failed: true };
  }
}
