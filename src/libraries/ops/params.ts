import { objectsIn } from "../../document/json.ts";
import type { ValueSpec } from "../../document/types.ts";
import type { ValuePlan } from "../../kernel/value-plan.ts";
import type { ComponentSetup, ModelSetup, Place } from "../../prepare/setup.ts";
import type { Scope } from "../../prepare/symbols.ts";

/** Reports params of which at most one may be given. */
export function refuseTogether<Params>(
  params: Params,
  names: readonly (keyof Params & string)[],
  setup: ComponentSetup,
): void {
  const [first, second] = names.filter((name) => params[name] !== undefined);
  if (second)
    setup.error("param-conflict", second, `\`${first}\` and \`${second}\` cannot both be given`, "remove one");
}

/** Reports a param that means nothing without another. */
export function refuseWithout<Params>(
  params: Params,
  name: keyof Params & string,
  needed: keyof Params & string,
  setup: ComponentSetup,
): void {
  if (params[name] === undefined || params[needed] !== undefined) return;
  setup.error("param-conflict", name, `\`${name}\` needs \`${needed}\``, `give \`${needed}\`, or remove \`${name}\``);
}

/** Resolves a value that counts something, and reports a literal that cannot. */
export function prepareAmount(
  spec: ValueSpec,
  place: Place,
  least: number,
  setup: ComponentSetup,
  scope?: Scope,
): ValuePlan {
  if (typeof spec === "number" && !isAmount(spec, least)) {
    setup.error("invalid-amount", place, complaint("this", spec, least));
  }
  return setup.number(spec, place, scope);
}

/** Fails the run unless `value` is a whole number, and `least` or more. */
export function checkedAmount(value: number, what: string, least: number): number {
  if (!isAmount(value, least)) throw new Error(complaint(what, value, least));
  return value;
}

function isAmount(value: number, least: number): boolean {
  return Number.isInteger(value) && value >= least;
}

function complaint(what: string, value: number, least: number): string {
  return `${what} must be a whole number, ${least} or more, and is ${value}`;
}

/** The component of a type that a param names by its id. Reports one that is missing or of another type. */
export function componentNamed(
  id: string,
  type: string,
  place: Place,
  setup: ComponentSetup,
): ComponentSetup | undefined {
  const { components, problems } = setup.model;
  const found = components.get(id);
  if (found?.spec.type === type) return found;
  const candidates = setup.model.shared(IdsByType).of(type);
  // It has errors of its own.
  if (candidates.has(id)) return undefined;
  const message = found ? `\`${id}\` has the type \`${found.spec.type}\`, not \`${type}\`` : `no component \`${id}\``;
  setup.error("unknown-component", place, message, problems.suggest(id, candidates) ?? `name an \`${type}\``);
  return undefined;
}

/** The ids that the document gives to components of each type, sound or not. */
class IdsByType {
  private readonly ids = new Map<string, Set<string>>();

  constructor({ document }: ModelSetup) {
    for (const [, { id, type }] of objectsIn(document.model.components)) {
      if (typeof id === "string") this.ids.set(type, this.of(type).add(id));
    }
  }

  of(type: string): Set<string> {
    return this.ids.get(type) ?? new Set();
  }
}
