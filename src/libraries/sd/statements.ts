import { CodeWriter, isShallow, numberLiteral } from "../../expression/code.ts";
import type { Expression } from "../../expression/expression.ts";
import { inputsOf, isRandom, type ValuePlan } from "../../kernel/value-plan.ts";
import { operand, type Statement } from "./routines.ts";
import { boundInputsOf, type Stock, type System } from "./system.ts";

/** The columns of the table `work`, which has a row for each stock. */
export const INCREMENT = 0;
export const ADDED = 1;
export const REMOVED = 2;
const MIN = 3;
const MAX = 4;
export const WORK_COLUMNS = 5;

/** A value that the code may ask the run to draw, or to fail for. Without a plan, it is the level of a stock. */
export interface Site {
  readonly slot: number;
  readonly plan?: ValuePlan;
}

const NO_ATTRIBUTES = new Float64Array(0);

/** Evaluates an expression on its own, with computed state as it stands in `values`. */
export function evaluateAlone(expression: Expression, values: Float64Array): number {
  return expression.evaluate(values, NO_ATTRIBUTES, 0, (slot) => values[slot]);
}

/**
 * Writes the statements of an integration, over `values`, `work` and `run` (see `Program`).
 * Adding 0 turns -0 into 0, and `x - x !== 0` is true of all that is not finite.
 */
export class Statements {
  readonly writer: CodeWriter;
  /** A slot's own site has its number. Those of initial levels and bounds follow. */
  readonly sites: Site[];
  private readonly written = new Map<number, Statement>();
  private site = 0;

  constructor(private readonly system: System) {
    const { slots, stocks, equations } = system;
    const levels = new Set(stocks.map(({ slot }) => slot));
    this.sites = slots.map((_, slot) => ({ slot, plan: equations.get(slot) }));
    this.writer = new CodeWriter({
      operand,
      isPresent: (slot) => levels.has(slot) || equations.has(slot),
      failure: () => failureAt(this.site),
    });
  }

  equation(slot: number): Statement {
    let statement = this.written.get(slot);
    if (!statement) {
      const code = `${valueAt(slot)} = ${this.value(slot)} + 0;`;
      statement = { code, output: slot, inputs: this.system.inputs.get(slot) };
      this.written.set(slot, statement);
    }
    return statement;
  }

  initialLevel(stock: Stock): Statement {
    const level = `${valueAt(stock.slot)} = ${this.valueOfStock(stock, stock.initial)} + 0;`;
    const code = `${level} ${this.bounds(stock).code} ${this.clamp(stock, true).code}`;
    return { code, output: stock.slot, inputs: [...inputsOf(stock.initial).slots, ...boundInputsOf(stock)] };
  }

  /** Sets a level in `table`, failing if it is not finite. */
  setLevel({ slot }: Stock, level: string, table = "values"): string {
    return `t0 = ${level}; ${table}[${operand(slot)}] = t0; if (t0 - t0 !== 0) ${failureAt(slot, table)};`;
  }

  /** Evaluates the bounds that are expressions, so that no bound sees a level that is already clamped. */
  bounds(stock: Stock): Statement {
    const keep = (bound: ValuePlan | undefined, column: number): string =>
      bound?.kind === "expression" ? `${this.work(stock, column)} = ${this.valueOfStock(stock, bound)};` : "";
    return { code: keep(stock.min, MIN) + keep(stock.max, MAX) };
  }

  clamp(stock: Stock, keepsAccount: boolean): Statement {
    const limit = (bound: ValuePlan | undefined, column: number, beyond: string): string => {
      if (!bound) return "";
      const code = bound.kind === "expression" ? this.work(stock, column) : this.valueOfStock(stock, bound);
      return `if (u0 ${beyond} ${code}) u0 = ${code};`;
    };
    const limits = `${limit(stock.min, MIN, "<")}${limit(stock.max, MAX, ">")}${stock.nonNegative ? "if (u0 < 0) u0 = 0;" : ""}`;
    if (!limits) return { code: "" };
    const account =
      keepsAccount && stock.exchangesMaterial
        ? `if (u0 > t0) ${this.work(stock, ADDED)} += u0 - t0; else ${this.work(stock, REMOVED)} += t0 - u0;`
        : "";
    const level = valueAt(stock.slot);
    return { code: `u0 = t0 = ${level}; ${limits} if (u0 !== t0) { ${level} = u0 + 0; ${account} }` };
  }

  /** Inflows less outflows. No rate is -0, so a sum need not start from 0 to match one that does. */
  slope({ inflows, outflows }: Stock): string {
    return outflows.length === 0 ? this.sum(inflows) : `(${this.sum(inflows)} - ${this.sum(outflows)})`;
  }

  work({ index }: Stock, column: number): string {
    return `work[${operand(column * this.system.stocks.length + index)}]`;
  }

  private sum(slots: readonly number[]): string {
    return slots.length === 0 ? numberLiteral(0) : `(${slots.map(valueAt).join(" + ")})`;
  }

  private valueOfStock({ slot }: Stock, plan: ValuePlan): string {
    return this.value(this.sites.push({ slot, plan }) - 1);
  }

  private value(site: number): string {
    const plan = this.sites[site].plan as ValuePlan;
    if (isRandom(plan)) return `run.draw(${operand(site)})`;
    if (plan.kind === "literal") return operand(Number(plan.value));
    if (plan.kind === "parameter") return valueAt(plan.slot);
    if (plan.conclude || !isShallow(plan.expression.tree)) return `run.evaluate(${operand(site)}, values)`;
    this.site = site;
    return this.writer.write(plan.expression);
  }
}

export function valueAt(slot: number): string {
  return `values[${operand(slot)}]`;
}

function failureAt(site: number, table = "values"): string {
  return `run.fail(${operand(site)}, ${table})`;
}
