/** Which part of the studio each problem belongs to. */
import { stepsOf } from "../../src/document/json.ts";
import { type Path, type Problem, pointerOf } from "../../src/document/problems.ts";
import { documentOf, NOTHING, update } from "./store.ts";

export function problemsUnder(problems: readonly Problem[], path: Path): Problem[] {
  const pointer = pointerOf(path);
  return problems.filter((problem) => problem.pointer === pointer || problem.pointer.startsWith(`${pointer}/`));
}

/** The problems of each item of the list at `path`, by its index. */
export function problemsByItem(problems: readonly Problem[], path: Path): Map<number, Problem[]> {
  const byItem = new Map<number, Problem[]>();
  for (const problem of problemsUnder(problems, path)) {
    const index = Number(stepsOf(problem.pointer)[path.length]);
    byItem.set(index, [...(byItem.get(index) ?? []), problem]);
  }
  return byItem;
}

export function isError({ severity }: Problem): boolean {
  return severity === "error";
}

export function wordsOf({ message, fix }: Problem): string {
  const advice = fix?.replace("declare it under `model.parameters`", "to add it, click the empty canvas");
  return `${message}${advice ? `; ${advice}` : ""}`.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/** The component or experiment that a problem is in. */
export function placeOf({ pointer, line }: Problem): string {
  const [top, list, index] = stepsOf(pointer);
  const { model, experiments } = documentOf();
  if (top === "experiments") return experiments?.[Number(list)]?.name ?? "Experiments";
  if (list === "components") return model.components[Number(index)]?.id ?? "Model";
  return top === "model" ? (list === "connections" ? "Connection" : "Model") : `Line ${line ?? 1}`;
}

/** Brings up whatever can put a problem right. */
export function reveal({ pointer }: Problem): void {
  const [top, list, index] = stepsOf(pointer);
  if (top === "experiments") {
    update({ tab: "experiment", experimentIndex: Number(list) || 0 });
    return;
  }
  const id = list === "components" ? documentOf().model.components[Number(index)]?.id : undefined;
  const selection = id ? { shapes: [id] } : list === "connections" ? { shapes: [], line: Number(index) } : NOTHING;
  update({ tab: "model", chartOwner: undefined, selection, ...(top !== "model" && { showsJson: true }) });
}
