#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { DocumentError } from "../document/problems.ts";
import { EXIT, UsageError } from "./exit.ts";
import { libraryOption } from "./options.ts";

// Each command's code is loaded only when it runs, so that all of them start fast.
const program = new Command("osdl")
  .description("Run and check OSDL simulation models.")
  .version(manifest.version)
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

program
  .command("validate")
  .description("check documents, and list all their problems")
  .argument("<file...>", "OSDL documents")
  .option("--json", "print the problems as JSON")
  .addOption(libraryOption())
  .action(async (files, options) => (await import("./validate.ts")).validate(files, options));

program
  .command("conformance")
  .description("run a conformance suite of the standard, and those that it extends")
  .argument("<manifest>", "the suite's manifest.json")
  .option("--out <dir>", "write what each case produced into this folder")
  .action(async (file, options) => (await import("./conformance.ts")).conformance(file, options));

program.parseAsync().catch((error: Error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    return;
  }
  console.error(error instanceof DocumentError ? error.message : `osdl: ${error.message}`);
  process.exitCode = error instanceof DocumentError || error instanceof UsageError ? EXIT.badInput : EXIT.failed;
});
