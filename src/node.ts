export { loadLibraries } from "./libraries/modules.ts";
