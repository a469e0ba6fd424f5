import { serveRuns } from "../../src/runner/serve.ts";
import { addedLibraries } from "./session.ts";

serveRuns(self, addedLibraries);
