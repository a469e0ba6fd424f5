import { raise } from "../document/limits.ts";
import type { Value } from "./value.ts";
import { isRandom } from "./value-plan.ts";

/** How many equations may be nested on JavaScript's own stack. */
const DEEPEST_RECURSION = 64;

/** Unwinds JavaScript's stack. The equations under way stay on ours. */
const TOO_DEEP = Symbol("too deep");

export interface EquationSource {
  /** A `Value`, or what stands in for one. */
  readonly value: Pick<Value, "plan" | "sample">;
  /** Whether it reads no other equation. */
  readonly standsAlone: boolean;
}

class Equation {
  readonly value: EquationSource["value"];
  readonly standsAlone: boolean;
  readonly isRandom: boolean;
  /** The result, and the outermost reading for which it holds. */
  result = Number.NaN;
  reading = 0;
  /** While it is under way: where its answers begin, and how many draws came before it. */
  firstAnswer = 0;
  drawsBefore = 0;

  constructor({ value, standsAlone }: EquationSource) {
    this.value = value;
    this.standsAlone = standsAlone;
    this.isRandom = isRandom(value.plan);
  }
}

/**
 * State that is evaluated when it is read. Within one reading, an equation that drew no random number is evaluated once
 * however often it is named, and a chain of equations may be of any length.
 */
export class ComputedState {
  /** By slot, each made when it is first read. */
  private equations: (Equation | undefined)[] = [];
  private readonly underWay: Equation[] = [];
  /** What each equation under way has read so far. One that was unwound starts again, and gets the same answers. */
  private readonly answers: number[] = [];
  private answerCount = 0;
  private nextAnswer = 0;
  private recursion = 0;
  private reading = 0;
  private draws = 0;
  private isFrozen = false;

  constructor(
    private readonly values: Float64Array,
    private readonly equationOf: (slot: number) => EquationSource,
    private readonly maxDraws: number,
  ) {}

  /** Evaluates a computed slot afresh, and publishes nothing. */
  read(slot: number): number {
    if (this.isFrozen === true) return this.values[slot];
    if (this.recursion > 0) return this.readNested(slot);
    this.beginReading();
    return this.readOn(slot);
  }

  /** Forgets the results so far. */
  beginReading(): void {
    this.reading++;
  }

  /** Evaluates a slot as part of the present reading, for code that knows that no state has changed since that began. */
  readOn(slot: number): number {
    const equation = this.find(slot);
    return equation.standsAlone === true ? equation.value.sample() : this.readOutermost(equation);
  }

  /** Samples a value with computed state taken as it stands in the table, for code that has just evaluated it. */
  sampleFrozen(value: Value): number {
    this.isFrozen = true;
    try {
      return value.sample();
    } finally {
      this.isFrozen = false;
    }
  }

  private readOutermost(equation: Equation): number {
    const { underWay } = this;
    this.draws = 0;
    this.answerCount = 0;
    this.begin(equation);
    while (underWay.length > 0) {
      try {
        this.evaluate(underWay[underWay.length - 1]);
      } catch (error) {
        this.recursion = 0;
        if (error === TOO_DEEP) continue;
        underWay.length = 0;
        throw error;
      }
    }
    return equation.result;
  }

  private readNested(slot: number): number {
    if (this.nextAnswer < this.answerCount) return this.answers[this.nextAnswer++];
    const equation = this.find(slot);
    if (equation.reading === this.reading) return this.answer(equation.result);
    if (equation.standsAlone === true && equation.isRandom === false) {
      equation.result = equation.value.sample();
      equation.reading = this.reading;
      return this.answer(equation.result);
    }
    this.begin(equation);
    if (this.recursion === DEEPEST_RECURSION) throw TOO_DEEP;
    return this.evaluate(equation);
  }

  private begin(equation: Equation): void {
    equation.firstAnswer = this.answerCount;
    equation.drawsBefore = this.draws;
    this.underWay.push(equation);
  }

  /** Evaluates the last equation under way, and gives its result to the one before it. */
  private evaluate(equation: Equation): number {
    this.nextAnswer = equation.firstAnswer;
    this.recursion++;
    equation.result = equation.value.sample();
    this.recursion--;
    this.underWay.pop();
    if (equation.isRandom && ++this.draws > this.maxDraws) {
      throw new Error(`one reading needs more than ${this.maxDraws} random samples; ${raise("drawsPerSample")}`);
    }
    if (this.draws === equation.drawsBefore) equation.reading = this.reading;
    this.answerCount = equation.firstAnswer;
    return this.answer(equation.result);
  }

  private answer(result: number): number {
    this.answers[this.answerCount++] = result;
    this.nextAnswer = this.answerCount;
    return result;
  }

  private find(slot: number): Equation {
    return this.equations[slot] ?? this.add(slot);
  }

  private add(slot: number): Equation {
    if (this.equations.length === 0) this.equations = Array.from(this.values, () => undefined);
    const equation = new Equation(this.equationOf(slot));
    this.equations[slot] = equation;
    return equation;
  }
}
