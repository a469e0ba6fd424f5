import { des } from "./des/index.ts";
import { ops } from "./ops/index.ts";

export const builtInLibraries = [des, ops] as const;
