import { des } from "./des/index.ts";

export const builtInLibraries = [des] as const;
