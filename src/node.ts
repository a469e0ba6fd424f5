export { loadLibraries } from "./libraries/modules.ts";
export { Runner, type ThreadOptions, threadExecutor } from "./runner/node/threads.ts";
