import type { Scalar } from "../document/types.ts";
import { distributions, weightsError } from "../random/distributions.ts";
import type { Stream } from "../random/stream.ts";
import { KERNEL } from "./activity.ts";
import type { AttributeTable } from "./attributes.ts";
import type { StateTable } from "./state.ts";
import { inputsOf, isRandom, type ScalarPlan, type ValuePlan } from "./value-plan.ts";

type RandomPlan = Exclude<ValuePlan, ScalarPlan>;

/** Below this rate an exponential sample could overflow, and must be checked. */
const SMALLEST_SAFE_RATE = 1e-300;
const NO_OPERANDS = new Float64Array(0);

/**
 * A number, parameter, expression or distribution within one run. What depends on parameters alone is worked out once,
 * and again after a parameter changes. `row` is the entity or agent whose attributes are in scope.
 */
export class Value {
  /** The value if it is known to be constant, else NaN. */
  private constant = Number.NaN;
  /** The rate if the value is known to be exponential with a constant one, else NaN. */
  private rate = Number.NaN;
  private readonly operands: Float64Array;
  /** The plan again, if it is random. */
  private readonly random: RandomPlan | undefined;
  private hasOperands = false;
  private totalWeight = 0;
  /** Whether the value, or each operand of its distribution, depends on parameters alone. */
  readonly isSteady: boolean;

  constructor(
    readonly plan: ValuePlan,
    private readonly state: StateTable,
    private readonly attributes: AttributeTable,
    private readonly stream: Stream,
    private readonly maxDraws: number,
  ) {
    this.random = isRandom(plan) ? plan : undefined;
    this.operands = this.random ? new Float64Array(this.random.operands.length) : NO_OPERANDS;
    this.isSteady = isSteady(plan, state);
  }

  /** Evaluates or samples a numeric value. The result is finite. */
  sample(row = 0): number {
    if (this.rate > 0) return this.stream.exponential() / this.rate;
    return Number.isNaN(this.constant) ? this.compute(row) : this.constant;
  }

  /** As `sample`, for a value that may also be a boolean or a string. */
  sampleScalar(row = 0): Scalar {
    const { plan } = this;
    if (plan.kind === "literal") return plan.value;
    if (plan.kind === "parameter") return this.state.cells[plan.slot].scalar as Scalar;
    return plan.kind === "discrete" ? this.draw(plan, row) : this.sample(row);
  }

  /** @internal */
  parametersChanged(): void {
    this.constant = Number.NaN;
    this.rate = Number.NaN;
    this.hasOperands = false;
  }

  private compute(row: number): number {
    if (this.random !== undefined) {
      const sample = Number(this.draw(this.random, row));
      if (!Number.isFinite(sample)) throw new Error(`a distribution gave the sample ${sample}`);
      return sample;
    }
    const value = this.evaluate(this.plan as ScalarPlan, row);
    if (this.isSteady) this.constant = value;
    return value;
  }

  private evaluate(plan: ScalarPlan, row: number): number {
    const { state, attributes } = this;
    if (plan.kind === "expression") {
      return plan.expression.evaluate(state.values, attributes.cells, row * attributes.width, state.compute);
    }
    return plan.kind === "parameter" ? state.values[plan.slot] : Number(plan.value);
  }

  private draw(plan: RandomPlan, row: number): Scalar {
    if (!this.hasOperands) this.evaluateOperands(plan, row);
    const { stream, operands } = this;
    if (plan.kind === "distribution") return plan.distribution.sample(stream, operands, this.maxDraws);
    const { choices } = plan;
    return choices[
      plan.kind === "discrete" ? stream.weightedPick(operands, this.totalWeight) : stream.pick(choices.length)
    ];
  }

  private evaluateOperands(plan: RandomPlan, row: number): void {
    const { operands } = this;
    this.totalWeight = 0;
    for (let index = 0; index < operands.length; index++) {
      operands[index] = this.evaluate(plan.operands[index], row);
      this.totalWeight += operands[index];
    }
    const error = domainErrorOf(plan, operands);
    if (error) throw new Error(error);
    this.hasOperands = this.isSteady;
    const isExponential = plan.kind === "distribution" && plan.distribution === distributions.exponential;
    if (this.isSteady && isExponential && operands[0] > SMALLEST_SAFE_RATE) this.rate = operands[0];
  }
}

/** Why a distribution cannot be sampled with these operands, if it cannot. */
export function domainErrorOf(plan: RandomPlan, operands: Float64Array): string | undefined {
  if (plan.kind === "distribution") return plan.distribution.domainError(operands);
  return plan.kind === "discrete" ? weightsError(operands) : undefined;
}

function isSteady(plan: ValuePlan, state: StateTable): boolean {
  if (isRandom(plan)) return plan.operands.every((operand) => isSteady(operand, state));
  const { slots, readsTime, readsAttributes } = inputsOf(plan);
  return !readsTime && !readsAttributes && slots.every((slot) => state.cells[slot].plan.owner === KERNEL);
}
