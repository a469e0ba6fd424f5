import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./scratch.ts";

const folder = join(packageRoot, "examples");

export const exampleNames = readdirSync(folder).filter((name) => name.endsWith(".osdl.json"));
export const exampleText = (name) => readFileSync(join(folder, name), "utf8");
