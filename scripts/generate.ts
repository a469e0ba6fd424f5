import { generateNumerics } from "./numerics.ts";

await generateNumerics();
