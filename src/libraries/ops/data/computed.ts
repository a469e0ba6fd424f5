import { Expression } from "../../../expression/expression.ts";
import type { NumericFunction, Reference, Tree } from "../../../expression/tree.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { StateCell } from "../../../kernel/state.ts";
import type { Value } from "../../../kernel/value.ts";
import { isRandom, type ValuePlan } from "../../../kernel/value-plan.ts";
import type { ComponentFactory } from "../../../prepare/library.ts";
import type { ComponentSetup } from "../../../prepare/setup.ts";

/** The marks of a component whose `value` is given by an equation. */
export const computedMarks = { computedState: ["value"], continuousState: ["value"] } as const;

/** Makes `equation` the component's `value`. */
export function computeValue(setup: ComponentSetup, equation: ValuePlan): ComponentFactory {
  setup.compute("value", equation);
  return (context) => new Computed(context, equation);
}

/** An expression that calls a function which the grammar has no name for. `source` is what errors quote. */
export function callOf(callee: NumericFunction, args: ValuePlan[], source: string, setup: ComponentSetup): Expression {
  const operands = args.map((plan): Tree<Reference> => {
    if (isRandom(plan)) throw new Error("a distribution cannot be part of an expression");
    if (plan.kind === "literal") return { kind: "number", value: Number(plan.value) };
    return plan.kind === "parameter" ? setup.model.symbols.reference(plan.slot) : plan.expression.tree;
  });
  return new Expression(source, { kind: "call", callee, operands });
}

/** Expressions evaluate the equation when they read it. This publishes it, for recorders and the event stream. */
export class Computed implements Component {
  private readonly cell: StateCell;
  private readonly equation: Value;

  constructor(context: ComponentContext, equation: ValuePlan) {
    const publish = (): void => this.publish();
    this.cell = context.state("value");
    this.cell.refresh = publish;
    this.equation = context.value(equation);
    context.hook({ afterStart: publish });
    context.watch(equation, publish);
  }

  finish(): void {
    this.cell.refresh?.();
  }

  protected publish(): void {
    this.cell.publish(this.equation.sample() + 0);
  }
}
