import { type CodeWriter, numberLiteral } from "../../expression/code.ts";

/** Code in which each slot and constant is written with `operand`. What is left without them is its shape. */
export interface Statement {
  readonly code: string;
  /** Where order matters: the slot that it writes, and those that earlier statements may have to write for it. */
  readonly output?: number;
  readonly inputs?: readonly number[];
}

/** Statements of one shape. Each row is a statement's code, split into shape and operands by turns. */
type Group = string[][];

const MARK = "§";
/** Fewer statements of one shape are written out one by one. */
const SHORTEST_LOOP = 8;
/** The most code in one function, in characters: V8 is slow to optimise long functions, and gives up on huge ones. */
const LONGEST_FUNCTION = 4000;

export function operand(value: number): string {
  return `${MARK}${Object.is(value, -0) ? "-0" : value}${MARK}`;
}

/**
 * Turns lists of statements into functions. Statements of one shape become a loop over tables of their operands, so a
 * large model has little code, and that code is hot and optimised within its first few steps.
 */
export class Routines {
  private readonly functions = new Map<string, string>();

  constructor(
    private readonly writer: CodeWriter,
    private readonly parameters: string,
    private readonly usualArguments: string,
  ) {}

  /** Every function defined so far. */
  get declarations(): string {
    const { temporaries } = this.writer;
    const declare = ([body, name]: [string, string]): string =>
      `const ${name} = (${this.parameters}) => { ${temporaries} ${body} };`;
    return [...this.functions].map(declare).join("\n");
  }

  /** Defines a routine, and returns the writer of a call to it. */
  define(statements: readonly Statement[]): (values?: string) => string {
    const names: string[] = [];
    let body = "";
    const endFunction = (): void => {
      if (body) names.push(this.functionOf(body));
      body = "";
    };
    for (const group of groupByShape(statements)) {
      if (group.length >= SHORTEST_LOOP) {
        endFunction();
        names.push(this.functionOf(this.loop(group)));
      } else {
        for (const row of group) {
          body += fill(row, (column) => numberLiteral(Number(row[column])));
          if (body.length > LONGEST_FUNCTION) endFunction();
        }
      }
    }
    endFunction();
    return (values = this.usualArguments) => names.map((name) => `${name}(${values});`).join(" ");
  }

  private functionOf(body: string): string {
    const name = this.functions.get(body) ?? `routine${this.functions.size}`;
    this.functions.set(body, name);
    return name;
  }

  private loop(group: Group): string {
    const body = fill(group[0], (column) => this.column(group.map((row) => Number(row[column]))));
    return `for (let row = 0; row < ${group.length}; row++) { ${body} }`;
  }

  /** Code for the operand of each `row`. */
  private column(operands: readonly number[]): string {
    const [first, second] = operands;
    if (operands.every((value) => Object.is(value, first))) return numberLiteral(first);
    if (!operands.every((value) => Object.is(value, value | 0))) {
      return `${this.writer.link(Float64Array.from(operands))}[row]`;
    }
    const stride = second - first;
    if (operands.every((value, row) => value === first + row * stride)) return `(${first} + row * ${stride})`;
    return `${this.writer.link(Int32Array.from(operands))}[row]`;
  }
}

function fill(row: readonly string[], operandAt: (column: number) => string): string {
  return row.map((text, column) => (column % 2 === 0 ? text : operandAt(column))).join("");
}

/** Each statement joins the earliest group of its shape that does not come before any of its inputs. */
function groupByShape(statements: readonly Statement[]): Group[] {
  const rows = statements.map(({ code }) => code.split(MARK));
  if (rows.length < 2 * SHORTEST_LOOP) return rows.map((row) => [row]);
  const groups: Group[] = [];
  const placesOfShape = new Map<string, number[]>();
  const placeOfOutput = new Map<number | undefined, number>();
  statements.forEach(({ output, inputs = [] }, index) => {
    const row = rows[index];
    const shape = fill(row, () => MARK);
    const places = placesOfShape.get(shape) ?? [];
    placesOfShape.set(shape, places);
    const earliest = inputs.reduce((latest, input) => Math.max(latest, placeOfOutput.get(input) ?? 0), 0);
    const found = firstFrom(places, earliest);
    if (found === places.length) places.push(groups.push([]) - 1);
    groups[places[found]].push(row);
    placeOfOutput.set(output, places[found]);
  });
  return groups;
}

/** The index of the first of some ascending numbers that is at least `least`. */
function firstFrom(numbers: readonly number[], least: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}
