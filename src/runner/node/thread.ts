import { parentPort, workerData } from "node:worker_threads";
import { loadLibraries } from "../../libraries/modules.ts";
import type { Port } from "../protocol.ts";
import { serveRuns } from "../serve.ts";

// The script of a worker thread. Its data is the list of library modules.
serveRuns(parentPort as unknown as Port, loadLibraries(workerData));
