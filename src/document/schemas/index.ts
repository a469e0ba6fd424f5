import type { JsonObject } from "../json.ts";
import { eventSchema } from "./events.ts";
import { librarySchema } from "./library.ts";
import { modelSchema } from "./model.ts";
import { resultsSchema } from "./results.ts";

const all: Record<string, object> = {
  model: modelSchema,
  library: librarySchema,
  events: eventSchema,
  results: resultsSchema,
};

/** The four JSON Schemas (2020-12), as plain data. They are shared: copy one before changing it. */
export const schemas = all as Readonly<Record<"model" | "library" | "events" | "results", Readonly<JsonObject>>>;
