import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { editSaveAndReopen } from "../browser/hybrid.ts";

test("the studio opens, edits, saves and reopens the standard's hybrid clinic, and runs it as Node does", () =>
  editSaveAndReopen(
    readFileSync(join(process.env.OSDL_STANDARD, "examples/clinic-hybrid.osdl.json"), "utf8"),
    "doctors",
  ));
