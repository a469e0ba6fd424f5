import { TIME_SLOT } from "../../expression/tree.ts";
import { inputsOf, isRandom, type ValuePlan } from "../../kernel/value-plan.ts";
import { TimeGrid } from "../../numerics/grid.ts";
import { withInputs } from "../../prepare/order.ts";
import { operand, Routines, type Statement } from "./routines.ts";
import { INCREMENT, type Site, Statements, valueAt } from "./statements.ts";
import { boundInputsOf, type Stock, type System } from "./system.ts";

/** What the code asks of a run. A site is an index into `Program.sites`. */
export interface ProgramHost {
  draw(site: number): number;
  evaluate(site: number, values: Float64Array): number;
  fail(site: number, values: Float64Array): never;
}

/** `values` is the run's table, `stage` one like it for RK4's trial points, and `work` has a row for each stock. */
type Phase<Rest extends unknown[] = []> = (
  values: Float64Array,
  work: Float64Array,
  stage: Float64Array,
  run: ProgramHost,
  ...rest: Rest
) => void;

/** A system's integration as JavaScript. It holds no state, and serves every run of its model. */
export interface Program {
  readonly sites: readonly Site[];
  /** Evaluates the initial levels and the equations. */
  readonly start: Phase;
  /** Adds the increments and clamps the levels, evaluates the equations, and works out the next increments. */
  readonly boundary: Phase<[hasPrevious: boolean, hasNext: boolean]>;
  /** Runs the boundaries from `first` to `last`, between which no other state changes. Absent if an equation is random. */
  readonly leap: Phase<[first: number, last: number]> | undefined;
}

const PARAMETERS = "values, work, stage, run";

export function compileProgram(system: System): Program {
  return new ProgramWriter(system).compile();
}

class ProgramWriter {
  private readonly statements: Statements;
  private readonly routines: Routines;
  /** The equations that the bounds depend on. */
  private readonly behindBounds: readonly number[];
  /** The equations that change with the levels or the time, while draws and all other state stay as they are. */
  private readonly moving: readonly number[];

  constructor(private readonly system: System) {
    const { stocks, inputs, order } = system;
    this.statements = new Statements(system);
    this.routines = new Routines(this.statements.writer, `${PARAMETERS}, from, weight, reach`, PARAMETERS);
    const steady = order.filter((slot) => !isRandom(this.planOf(slot)));
    const needed = withInputs(stocks.flatMap(boundInputsOf), inputs);
    this.behindBounds = steady.filter((slot) => needed.has(slot));
    const moving = new Set(stocks.map(({ slot }) => slot));
    for (const slot of steady) {
      const { slots, readsTime } = inputsOf(this.planOf(slot));
      if (readsTime || slots.some((input) => moving.has(input))) moving.add(slot);
    }
    this.moving = steady.filter((slot) => moving.has(slot));
  }

  compile(): Program {
    const { system, statements } = this;
    const stockAt = new Map(system.stocks.map((stock) => [stock.slot, stock]));
    const start = this.routines.define(
      system.startOrder.map((slot) => {
        const stock = stockAt.get(slot);
        return stock ? statements.initialLevel(stock) : statements.equation(slot);
      }),
    )();
    const add = this.eachStock((stock) =>
      statements.setLevel(stock, `${valueAt(stock.slot)} + ${statements.work(stock, INCREMENT)}`),
    )();
    const clamp = this.clamp(true)();
    const evaluate = this.equations(system.order)();
    const increments = system.method === "euler" ? this.euler() : this.rungeKutta();
    const step = system.method === "euler" ? this.eulerStep() : `${increments} ${add}`;
    const setClock = `values[${TIME_SLOT}] = ${statements.writer.link(new TimeGrid(0, system.dt))}.at(index);`;
    const leap = `(${PARAMETERS}, index, last) => {
      ${setClock} ${add} ${clamp} ${evaluate}
      while (index++ < last) { ${step} ${this.readsTime() ? setClock : ""} ${clamp} ${this.equations(this.moving)()} }
      ${increments}
    }`;
    const canLeap = !system.order.some((slot) => isRandom(this.planOf(slot)));
    const phases = statements.writer.run<Omit<Program, "sites">>(`${this.routines.declarations} return {
      start: (${PARAMETERS}) => { ${start} },
      boundary: (${PARAMETERS}, hasPrevious, hasNext) => {
        if (hasPrevious) { ${add} ${clamp} } ${evaluate} if (hasNext) { ${increments} }
      },
      leap: ${canLeap ? leap : "undefined"},
    };`);
    return { sites: statements.sites, ...phases };
  }

  private euler(): string {
    const { statements, system } = this;
    return this.eachStock(
      (stock) => `${statements.work(stock, INCREMENT)} = ${system.dt} * ${statements.slope(stock)};`,
    )();
  }

  /** The increments and their addition in one pass. */
  private eulerStep(): string {
    const { statements, system } = this;
    return this.eachStock((stock) =>
      statements.setLevel(stock, `${valueAt(stock.slot)} + ${system.dt} * ${statements.slope(stock)}`),
    )();
  }

  private rungeKutta(): string {
    const { statements, system } = this;
    const { dt, stocks, inputs } = system;
    const rates = stocks.flatMap(({ inflows, outflows }) => [...inflows, ...outflows]);
    const needed = withInputs([...rates, ...stocks.flatMap(boundInputsOf)], inputs);
    const staged = this.moving.filter((slot) => needed.has(slot));
    for (const slot of [...staged, ...stocks.map((stock) => stock.slot)]) needed.delete(slot);
    const freeze = this.routines.define(
      [...needed].map((slot) => ({ code: `stage[${operand(slot)}] = ${valueAt(slot)};` })),
    );
    const reset = this.eachStock((stock) => `${statements.work(stock, INCREMENT)} = 0;`);
    // Weighs the slopes in `values` into the sum, and sets the trial levels `reach` along them from those in `from`.
    const probe = this.eachStock((stock) => {
      const level = statements.setLevel(stock, `from[${operand(stock.slot)}] + reach * u0`, "stage");
      return `u0 = ${statements.slope(stock)}; ${statements.work(stock, INCREMENT)} += weight * u0; ${level}`;
    });
    const conclude = this.eachStock((stock) => {
      const sum = statements.work(stock, INCREMENT);
      return `${sum} = ${dt / 6} * (${sum} + ${statements.slope(stock)});`;
    });
    const atStage = "stage, work, stage, run";
    const settle = `${this.clamp(false)(atStage)} ${this.equations(staged)(atStage)}`;
    const trial = (slopes: string, weight: number, reach: number): string =>
      `${probe(`${slopes}, values, ${weight}, ${reach}`)} stage[${TIME_SLOT}] = values[${TIME_SLOT}] + ${reach}; ${settle}`;
    const trials = [trial(PARAMETERS, 1, dt / 2), trial(atStage, 2, dt / 2), trial(atStage, 2, dt)];
    return `${freeze()} ${reset()} ${trials.join(" ")} ${conclude(atStage)}`;
  }

  private clamp(keepsAccount: boolean): (values?: string) => string {
    const { statements } = this;
    const calls = [
      this.equations(this.behindBounds),
      this.eachStock((stock) => statements.bounds(stock).code),
      this.eachStock((stock) => statements.clamp(stock, keepsAccount).code),
    ];
    return (values) => calls.map((call) => call(values)).join(" ");
  }

  private equations(slots: readonly number[]): (values?: string) => string {
    return this.routines.define(slots.map((slot) => this.statements.equation(slot)));
  }

  private eachStock(write: (stock: Stock) => string): (values?: string) => string {
    const all = this.system.stocks.map((stock): Statement => ({ code: write(stock) }));
    return this.routines.define(all.filter(({ code }) => code));
  }

  private readsTime(): boolean {
    const bounds = this.system.stocks.flatMap(({ min, max }) => [min, max]);
    return [...bounds, ...this.moving.map((slot) => this.planOf(slot))].some(
      (plan) => plan && inputsOf(plan).readsTime,
    );
  }

  private planOf(slot: number): ValuePlan {
    return this.system.equations.get(slot) as ValuePlan;
  }
}
