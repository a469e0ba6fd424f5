import { closed, ref, Type } from "../../../document/schema.ts";
import { Expression } from "../../../expression/expression.ts";
import type { Reference, Tree } from "../../../expression/tree.ts";
import type { Component } from "../../../kernel/component.ts";
import type { ComponentContext } from "../../../kernel/context.ts";
import type { StateCell } from "../../../kernel/state.ts";
import { defineComponent } from "../../../prepare/library.ts";
import { sourceOf, treeOf } from "./computed.ts";
import { Publisher } from "./publisher.ts";

/** A time within this share of a step from a boundary has missed it through rounding. */
const SLACK = 1e-6;
/** A constant delay keeps twice the history that it needs, and at least this many steps, in case it is changed. */
const FEWEST_KEPT = 1024;

export const pipeline = defineComponent(
  {
    name: "pipeline",
    label: "Pipeline delay",
    category: "Data",
    description:
      "Gives what its input was a set time ago, unmixed. It samples the input at each time step, and interpolates between the samples. Like a stock, it may close a feedback loop.",
    ports: [],
    params: closed({
      input: ref("scalarValue", { description: "What goes in, such as the rate of a flow." }),
      delay: ref("scalarValue", { description: "How long ago. Less than one time step counts as one." }),
      initial: Type.Optional(
        ref("scalarValue", { description: "The input before the run began. By default, the input at the start." }),
      ),
    }),
    state: [
      { id: "value", type: "number", description: "What comes out now." },
      { id: "input", type: "number", description: "What goes in now." },
    ],
    emits: [],
    metadata: { osdl: { shape: "auxiliary", computedState: ["value", "input"], continuousState: ["value", "input"] } },
  },
  {
    prepare(params, setup) {
      const { dt } = setup.model;
      if (typeof params.delay === "number" && params.delay < dt * (1 - SLACK)) {
        const message = `a delay of ${params.delay} is shorter than the time step of ${dt}, and counts as one step`;
        setup.warn("short-delay", "delay", message, "lower `model.time.integration.dt`");
      }
      const input = setup.number(params.input, "input");
      const delay = setup.number(params.delay, "delay");
      const initial = params.initial === undefined ? input : setup.number(params.initial, "initial");
      const hasBegun: Tree<Reference> = { kind: "time" };
      const expression = new Expression(`${sourceOf(params.initial ?? params.input)}; ${sourceOf(params.delay)}`, {
        kind: "if",
        operands: [hasBegun, treeOf(delay, setup), treeOf(initial, setup)],
      });
      setup.compute("input", input);
      setup.compute("value", {
        kind: "expression",
        expression,
        conclude: (owner, result, time) => (time === 0 ? result : (owner as Pipeline).lookBack(time, result)),
      });
      return (context) => new Pipeline(context, context.value(delay).isSteady);
    },
  },
);

class Pipeline implements Component {
  private readonly input: StateCell;
  private readonly output: StateCell;
  private readonly dt: number;
  /** The input at each boundary from `first`. What came before the run counts as boundary -1. */
  private readonly history: number[] = [];
  private first = -1;
  private stepsKept = Number.POSITIVE_INFINITY;

  constructor(
    private readonly context: ComponentContext,
    private readonly hasSteadyDelay: boolean,
  ) {
    const { kernel } = context;
    const publisher = kernel.shared(Publisher);
    this.input = context.state("input");
    this.output = context.state("value");
    this.dt = kernel.plan.dt;
    publisher.add(this.input);
    publisher.add(this.output);
  }

  /** Listening from here puts it after the integrator, which has then published both cells. */
  start(): void {
    this.context.kernel.boundaries.require(() => this.sample());
  }

  /** `time` is later than the clock in a stage of RK4. */
  lookBack(time: number, delay: number): number {
    if (delay < 0) throw new Error(`the delay is ${delay}, and cannot be negative`);
    const steps = Math.max(delay / this.dt, 1);
    if (this.hasSteadyDelay) this.stepsKept = Math.max(2 * Math.ceil(steps), FEWEST_KEPT);
    const position = time / this.dt - steps;
    // The run's own input must not leak into the step before it arrives.
    if (position <= -1 || (position < SLACK && time > this.context.now)) return this.inputAt(-1);
    const before = Math.floor(position + SLACK);
    const share = position - before;
    const earlier = this.inputAt(before);
    return share < SLACK ? earlier : earlier + share * (this.inputAt(before + 1) - earlier);
  }

  /** The stages of RK4 run before the present boundary is sampled, while its values are in the cells. */
  private inputAt(boundary: number): number {
    const { history, first } = this;
    if (boundary < first) throw new Error("the delay has been raised beyond the history that was kept");
    if (boundary - first < history.length) return history[boundary - first];
    return boundary < 0 ? this.output.value : this.input.value;
  }

  private sample(): void {
    const { history, input, output } = this;
    if (history.length === 0) {
      output.refresh?.();
      history.push(output.value);
    }
    input.refresh?.();
    if (history.push(input.value) < 2 * this.stepsKept) return;
    this.first += history.splice(0, history.length - this.stepsKept).length;
  }
}
