import { builtInLibraries, inspectModel, loadModel, Run } from "../../src/index.ts";
import { typesOf } from "../../src/prepare/library.ts";
import { exampleText } from "../support/examples.ts";

export const catalogue = typesOf(builtInLibraries);

/** Frozen throughout, so that an edit that changes its input throws. */
export const example = (name) => JSON.parse(exampleText(name), (_, value) => Object.freeze(value));

export const problemsOf = (document) => inspectModel(document).problems.map(({ message }) => message);
export const errorsOf = (document) =>
  inspectModel(document).problems.flatMap(({ severity, message }) => (severity === "error" ? message : []));

export const runOf = (document) => new Run(loadModel(document).experiment()).run();
