import { wasm } from "./wasm.ts";

// Use these wherever a result depends on them: JavaScript's Math rounds differently from one engine to the next.
export const { ln, log10, exp, pow, sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh } =
  wasm;
