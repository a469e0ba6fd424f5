import { TIME_SLOT } from "../../expression/tree.ts";
import { inputsOf, isRandom, type ValuePlan } from "../../kernel/value-plan.ts";
import { withInputs } from "../../prepare/order.ts";
import { type Routine, routineOf, type Statement } from "./shapes.ts";
import { INCREMENT, type Statements } from "./statements.ts";
import { boundInputsOf, isBounded, type Stock, type System } from "./system.ts";

/** The parts of an integration step, as code. */
export class Routines {
  /** Adds each stock's increment to its level. */
  readonly add: Routine;
  readonly clamp: Routine;
  readonly evaluate: Routine;
  /** Works out the increments from the levels and rates in `values`. */
  readonly increments: Routine;
  readonly isRandom: boolean;
  /** Whether an equation or a bound reads the clock. */
  readonly readsTime: boolean;
  /** The equations that draw no random number. */
  private readonly certain: readonly number[];
  /** Those of them that change with the levels or the time, while all other state stays as it is. */
  private readonly moving: readonly number[];

  constructor(
    private readonly system: System,
    private readonly write: Statements,
  ) {
    const { stocks, order, equations } = system;
    const moves = new Uint8Array(system.slots.length);
    let readsTime = stocks.some(({ min, max }) => (min && inputsOf(min).readsTime) || (max && inputsOf(max).readsTime));
    for (const { slot } of stocks) moves[slot] = 1;
    this.certain = order.filter((slot) => !isRandom(equations.get(slot) as ValuePlan));
    for (const slot of this.certain) {
      const inputs = inputsOf(equations.get(slot) as ValuePlan);
      if (inputs.readsTime || inputs.slots.some((input) => moves[input])) moves[slot] = 1;
      readsTime ||= inputs.readsTime;
    }
    this.moving = this.certain.filter((slot) => moves[slot]);
    this.isRandom = this.certain.length < order.length;
    this.readsTime = readsTime;
    this.add = this.each(stocks, (stock) => write.moveLevel(stock, write.work(stock, INCREMENT)));
    this.clamp = this.clamping(true);
    this.evaluate = this.equations(order);
    this.increments = system.method === "euler" ? this.euler() : this.rungeKutta();
  }

  /** Evaluates the initial levels and the equations. */
  start(): Routine {
    const { system, write } = this;
    const stockAt = new Map<number, Stock>();
    for (const stock of system.stocks) stockAt.set(stock.slot, stock);
    return this.of(
      system.startOrder.map((slot) => {
        const stock = stockAt.get(slot);
        return stock ? write.initialLevel(stock) : write.equation(slot);
      }),
    );
  }

  /** As `increments` and then `add`, where nobody needs the increments themselves. `checkLevels` must follow in the end. */
  advance(): Routine {
    const { write, system } = this;
    if (system.method !== "euler") return [...this.increments, ...this.add];
    return this.each(system.stocks, (stock) => write.driftLevel(stock, `${system.dt} * ${write.slope(stock)}`));
  }

  checkLevels(): Routine {
    return this.each(this.system.stocks, (stock) => this.write.checkLevel(stock));
  }

  /** As `evaluate`, where only the levels and the time have changed since the last evaluation. */
  reevaluate(): Routine {
    return this.moving.length === this.system.order.length ? this.evaluate : this.equations(this.moving);
  }

  /** Writes slots into the row of `trail` that starts at `mark`. */
  copyToTrail(slots: readonly number[]): Routine {
    const { write } = this;
    return this.of(
      slots.map((slot, column) => write.end(`trail[mark + ${write.operand(column)}] = ${write.at(slot)};`)),
    );
  }

  private euler(): Routine {
    const { write, system } = this;
    return this.each(
      system.stocks,
      (stock) => `${write.work(stock, INCREMENT)} = ${system.dt} * ${write.slope(stock)};`,
    );
  }

  /** The trial points are worked out in `stage`, and the weighted sum of their slopes gathers in the increments. */
  private rungeKutta(): Routine {
    const { write } = this;
    const { dt, stocks, inputs } = this.system;
    const roots = stocks.flatMap((stock) => [...stock.inflows, ...stock.outflows, ...boundInputsOf(stock)]);
    const needed = withInputs(roots, inputs);
    const staged = this.moving.filter((slot) => needed.has(slot));
    for (const slot of staged) needed.delete(slot);
    for (const { slot } of stocks) needed.delete(slot);
    const freeze = this.of([...needed].map((slot) => write.end(`${write.at(slot, "stage")} = ${write.at(slot)};`)));
    const probe = this.each(stocks, (stock) => {
      const level = write.moveLevel(stock, "REACH * u0", "BASE", "stage");
      return `u0 = ${write.slope(stock)}; ${write.work(stock, INCREMENT)} GATHER u0; ${level}`;
    });
    const settle = replacing([...this.clamping(false), ...this.equations(staged)], { values: "stage" });
    const trial = (slopes: string, gather: string, reach: number): Routine => [
      ...replacing(probe, { values: slopes, BASE: "values", GATHER: gather, REACH: `${reach}` }),
      ...(this.readsTime ? [`stage[${TIME_SLOT}] = values[${TIME_SLOT}] + ${reach};`] : []),
      ...settle,
    ];
    const conclude = this.each(stocks, (stock) => {
      const sum = write.work(stock, INCREMENT);
      return `${sum} = ${dt / 6} * (${sum} + ${write.slope(stock)});`;
    });
    return [
      ...freeze,
      ...trial("values", "=", dt / 2),
      ...trial("stage", "+= 2 *", dt / 2),
      ...trial("stage", "+= 2 *", dt),
      ...replacing(conclude, { values: "stage" }),
    ];
  }

  /** The bounds, and the equations behind them, are evaluated from the levels as they are before any is clamped. */
  private clamping(keepsAccount: boolean): Routine {
    const { write, system } = this;
    const bounded = system.stocks.filter(isBounded);
    const behindBounds = withInputs(bounded.flatMap(boundInputsOf), system.inputs);
    return [
      ...this.equations(this.certain.filter((slot) => behindBounds.has(slot))),
      ...this.each(bounded, (stock) => write.bounds(stock)),
      ...this.each(bounded, (stock) => write.clamp(stock, keepsAccount)),
    ];
  }

  private equations(slots: readonly number[]): Routine {
    return this.of(slots.map((slot) => this.write.equation(slot)));
  }

  private each(stocks: readonly Stock[], code: (stock: Stock) => string): Routine {
    return this.of(stocks.map((stock) => this.write.end(code(stock))).filter(({ shape }) => shape !== ""));
  }

  private of(statements: readonly Statement[]): Routine {
    return routineOf(statements, (table) => this.write.writer.link(table));
  }
}

function replacing(routine: Routine, words: Readonly<Record<string, string>>): Routine {
  const pattern = new RegExp(`\\b(?:${Object.keys(words).join("|")})\\b`, "g");
  return routine.map((piece) => piece.replace(pattern, (word) => words[word]));
}
