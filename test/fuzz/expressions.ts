import { builtIns } from "../../src/expression/functions.ts";
import { oddNumbers } from "./chance.ts";

const operators = "+ - * / % ^ < <= > >= == != && ||".split(" ");
const functions = [...builtIns].map(([name, { arity }]) => [name, arity === "several" ? 3 : arity]);

/** A well-formed expression over `names`. */
export function expressionOver(names, chance, depth = 2) {
  const part = () => expressionOver(names, chance, depth - 1);
  if (depth === 0 || chance.odds(0.3)) {
    if (names.length > 0 && chance.odds(0.5)) return chance.of(names);
    return chance.odds(0.15) ? `(${chance.of(oddNumbers)})` : chance.of(["0", "1", "2", "0.5", "time()"]);
  }
  if (chance.odds(0.6)) return `${chance.of(["", "", "", "-", "!"])}(${part()} ${chance.of(operators)} ${part()})`;
  const [name, arity] = chance.of([...functions, ["if", 3]]);
  return `${name}(${Array.from({ length: arity }, part).join(", ")})`;
}

/** The text with a few stretches cut out, repeated, or replaced by one of `pieces`. */
export function damaged(text, pieces, chance) {
  let result = text;
  for (let edits = 1 + chance.pick(2); edits > 0; edits--) {
    const at = chance.pick(result.length + 1);
    const added = chance.of(["", result.slice(at, at + chance.pick(40)), chance.of(pieces), chance.of(pieces)]);
    result = result.slice(0, at) + added + result.slice(at + chance.pick(4));
  }
  return result;
}

export const oddText = [...operators, ..."(),.\"'`\\$[]{}@:;e_ \n\0\u2028\uD800😀", "1e999", "/*", "//", "__proto__"];
