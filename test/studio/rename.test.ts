import { expect, test } from "vitest";
import { renameComponent, renameParameter } from "../../studio/editing/rename.ts";
import { chartOf, placeStates, removeFromChart, renameState, stateCentres } from "../../studio/editing/statechart.ts";
import { exampleNames } from "../support/examples.ts";
import { catalogue, errorsOf, example, problemsOf } from "./support.ts";

const withFormula = (expr, extra = {}) => ({
  osdl: "0.1",
  model: {
    name: "m",
    parameters: [
      { name: "min", default: 1 },
      { name: "e2", default: 1 },
    ],
    components: [
      { id: "a", type: "sd.stock", params: { initial: 1 } },
      { id: "f", type: "sd.auxiliary", params: { value: { expr } }, ...extra },
    ],
  },
});
const formulaOf = ({ model }) => model.components[1].params.value.expr;

test.each(exampleNames)("renaming every component and parameter of %s breaks nothing, and can be reversed", (name) => {
  const original = example(name);
  const { components, parameters = [] } = original.model;
  const renamed = (document, names) => {
    const once = components.reduce((result, { id }) => renameComponent(result, ...names(id), catalogue), document);
    return parameters.reduce((result, { name }) => renameParameter(result, ...names(name), catalogue), once);
  };
  const changed = renamed(original, (id) => [id, `new_${id}`]);
  expect(problemsOf(changed)).toEqual(problemsOf(original));
  expect(JSON.stringify(renamed(changed, (id) => [`new_${id}`, id]))).toBe(JSON.stringify(original));
});

test("only whole names in a formula change, and never prose or metadata", () => {
  const prose = { description: "a.value", metadata: { expr: "a.value" } };
  const changed = renameComponent(
    withFormula("a.value+aa.value * b.a.value - a-b.value + (a", prose),
    "a",
    "z",
    catalogue,
  );
  expect(formulaOf(changed)).toBe("z.value+aa.value * b.a.value - a-b.value + (a");
  expect(changed.model.components[1]).toMatchObject(prose);
});

test("a function or an exponent that is spelt like a parameter is left alone", () => {
  expect(formulaOf(renameParameter(withFormula("min (min, 2)"), "min", "least", catalogue))).toBe("min (least, 2)");
  expect(formulaOf(renameParameter(withFormula("1e2 * e2"), "e2", "x", catalogue))).toBe("1e2 * x");
});

test("references are followed in a component whose library is missing", () => {
  expect(formulaOf(renameComponent(withFormula("a.value", { type: "lab.thing" }), "a", "__proto__", catalogue))).toBe(
    "__proto__.value",
  );
});

test("a name that is taken, malformed or that an attribute would shadow is refused", () => {
  const fleet = example("bus-fleet.osdl.json");
  expect(() => renameComponent(fleet, "yard", "workshop", catalogue)).toThrow("taken");
  expect(() => renameComponent(fleet, "yard", "a.b", catalogue)).toThrow("only letters");
  expect(() => renameParameter(fleet, "mechanics", "age", catalogue)).toThrow("taken");
  expect(() => renameParameter(fleet, "mechanics", "pi", catalogue)).toThrow("taken");
});

test("a state's new name reaches its transitions, its place and the outputs that count it", () => {
  const fleet = placeStates(example("bus-fleet.osdl.json"), 0, "buses", new Map([["running", { x: 1, y: 2 }]]));
  const counted = {
    ...fleet,
    experiments: [
      { name: "e", duration: 1, outputs: [{ path: "buses.inState.running", records: [{ type: "final" }] }] },
    ],
  };
  const changed = renameState(counted, chartOf(counted, "buses", catalogue), ["running", "fine"], catalogue);
  expect(errorsOf(changed)).toEqual([]);
  expect(changed.experiments[0].outputs[0].path).toBe("buses.inState.fine");
  expect([...stateCentres(changed.views[0], chartOf(changed, "buses", catalogue))]).toEqual([["fine", { x: 1, y: 2 }]]);
});

test("removing the initial state takes its transitions and passes the start on, but the last state stays", () => {
  const fleet = example("bus-fleet.osdl.json");
  const changed = removeFromChart(fleet, chartOf(fleet, "buses", catalogue), ["running"], []);
  const place = chartOf(changed, "buses", catalogue);
  expect(place.chart).toMatchObject({ initial: "broken", transitions: [] });
  expect(() => removeFromChart(changed, place, ["broken"], [])).toThrow("at least one state");
});
