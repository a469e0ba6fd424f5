import { messageOf, type Path, type Problems } from "../document/problems.ts";
import type { ModelSetup } from "./setup.ts";

/** Runs a library's own code. What it throws becomes a problem at `path`, so that the rest is still checked. */
export function attempt<Result>(problems: Problems, path: Path, what: string, code: () => Result): Result | undefined {
  try {
    return code();
  } catch (cause) {
    problems.error("library-fault", path, `${what} failed: ${messageOf(cause)}`);
    return undefined;
  }
}

/** Reports state that is marked as computed, but that its library gave no equation. */
export function checkEquations({ document, symbols, components, equations, problems }: ModelSetup): void {
  symbols.slots.forEach(({ name, owner, computed }, slot) => {
    if (!computed || equations.has(slot)) return;
    const setup = components.get(document.model.components[owner].id);
    if (!setup?.type.behaviour) return;
    const message = `\`${setup.spec.type}\` marks \`${name}\` as computed, but gives it no equation`;
    problems.error("library-fault", setup.path, message, "call `setup.compute` in its `prepare`");
  });
}
