import type { ExperimentSpec, OutputSpec, RecorderSpec, Scalar, Statistic } from "../document/types.ts";
import { constants } from "../expression/functions.ts";

/** Something that has a value in a run, and so can stand in params and expressions. */
export abstract class Term<Value extends Scalar = Scalar> {
  /** For the compiler alone. */
  declare protected readonly holds: Value;

  /** How it is written in an expression. */
  abstract get source(): string;
}

/** What can be calculated with. Booleans count as 1 and 0. */
export type NumericTerm = Term<number | boolean>;

/** A parameter's value in one experiment. */
export interface Setting {
  readonly parameter: string;
  readonly value: Scalar;
}

export type Sweep = NonNullable<ExperimentSpec["sweep"]>[number];

export class Parameter<Value extends Scalar = Scalar> extends Term<Value> {
  constructor(readonly name: string) {
    super();
  }

  get source(): string {
    if (constants.has(this.name)) throw new RangeError(`an expression reads \`${this.name}\` as a constant; rename it`);
    return this.name;
  }

  /** An entry for an experiment's `parameters`. */
  set(value: Value): Setting {
    return { parameter: this.name, value };
  }

  /** An entry for an experiment's `sweep`. */
  sweep(values: readonly Value[]): Sweep {
    return { parameter: this.name, values: [...values] };
  }
}

/** A component's state variable. Its methods begin an entry for an experiment's `outputs`. */
export class State<Value extends Scalar = Scalar, Class extends string = never> extends Term<Value> {
  constructor(readonly path: string) {
    super();
  }

  get source(): string {
    return this.path;
  }

  /** The same measure, for the entities of one of the component's `classes`. */
  of(name: Class): State<Value> {
    return new State(`${this.path}.${name}`);
  }

  /** Records these statistics; by default, the mean. */
  summary(this: State<number>, ...statistics: Statistic[]): Recording<number> {
    return new Recording<number>({ path: this.path, records: [] }).summary(...statistics);
  }

  /** Records its value at each `interval`; by default, at each change. */
  timeseries(this: State<number>, interval?: number): Recording<number> {
    return new Recording<number>({ path: this.path, records: [] }).timeseries(interval);
  }

  /** Records the value that the run ends with. */
  final(): Recording<Value> {
    return new Recording<Value>({ path: this.path, records: [] }).final();
  }
}

/** An output of an experiment. Each method returns a new one with something added. */
export class Recording<Value extends Scalar = Scalar> {
  /** For the compiler alone. */
  declare protected readonly holds: Value;

  constructor(readonly spec: OutputSpec) {}

  summary(this: Recording<number>, ...statistics: Statistic[]): Recording<number> {
    return this.with({ type: "summary", ...(statistics.length > 0 && { statistics }) });
  }

  timeseries(this: Recording<number>, interval?: number): Recording<number> {
    return this.with({ type: "timeseries", interval });
  }

  final(): Recording<Value> {
    return this.with({ type: "final" });
  }

  /** Its key in the results, in place of the path. */
  as(key: string): Recording<Value> {
    return new Recording({ path: this.spec.path, as: key, records: this.spec.records });
  }

  private with(recorder: RecorderSpec): Recording<Value> {
    return new Recording({ ...this.spec, records: [...this.spec.records, recorder] });
  }
}

export class Formula extends Term<number> {
  constructor(readonly source: string) {
    super();
  }
}

/**
 * An expression, as a template whose holes take numbers, parameters, state and other expressions. A hole is always one
 * operand, whatever stands beside it.
 */
export function expr(parts: TemplateStringsArray, ...operands: readonly (number | boolean | NumericTerm)[]): Formula {
  const source = parts.reduce((before, part, index) => {
    // A name may contain a hyphen, so one that touches a hole needs spaces to be a subtraction.
    const [left, right] = [before.replace(/(?<=\w)-$/, " - "), part.replace(/^- ?/, " - ")];
    return left + operandSource(operands[index - 1]) + right;
  });
  return new Formula(source.trim().replace(/\s+/g, " "));
}

function operandSource(operand: number | boolean | NumericTerm): string {
  if (operand instanceof Term) return operand instanceof Formula ? `(${operand.source})` : operand.source;
  if (typeof operand === "boolean" || Number.isFinite(operand)) return +operand < 0 ? `(${operand})` : String(operand);
  throw new TypeError(`an expression takes finite numbers, parameters, state and expressions, not ${String(operand)}`);
}
