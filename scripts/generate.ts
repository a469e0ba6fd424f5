import { generateNumerics } from "./numerics.ts";

generateNumerics();
