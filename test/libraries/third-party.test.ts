import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as bundle from "../../dist/index.js";
import { loadLibraries } from "../../dist/node.js";
import { DocumentError, loadModel } from "../../src/index.ts";
import { documentOf, errorsOf, final, libraryOf } from "../support/models.ts";
import { packageRoot, scratchFolder } from "../support/scratch.ts";

const module = join(packageRoot, "examples/shuttle/library.mjs");
const campus = join(packageRoot, "examples/shuttle/campus.osdl.json");
const [shuttle] = await loadLibraries([module]);
const withHeading = (heading) => ({ osdl: "0.1", library: { ...shuttle.definition.library, ...heading } });

describe("the shuttle library", () => {
  test("leaves when full enough, on the headway, or on an outside call", () => {
    const document = JSON.parse(readFileSync(campus, "utf8"));
    document.model.components[0].params = { interarrival: 1, limit: 9 };
    const experiment = bundle.loadModel(document, { libraries: [shuttle] }).experiment("policy", { duration: 30 });
    const run = new bundle.Run(experiment, { trace: { types: ["entity.disposed"] } });
    run.input("bus.depart", {}, 2.5);
    const { trace, tallies } = run.run();
    // Two leave on the call; the fourth after them arrives at 6; the last three wait until 10 after that.
    expect(trace.map(({ time }) => time)).toEqual([2.5, 2.5, 6, 6, 6, 6, 16, 16, 16]);
    expect(tallies.wait).toEqual({ mean: (1.5 + 0.5 + (3 + 2 + 1 + 0) + (9 + 8 + 7)) / 9, count: 9 });
  });

  test("gives the same results by path on one thread, and as an ESM-only package on two", () => {
    const { osdl } = scratchFolder({
      "node_modules/@acme/shuttle/package.json": { exports: { import: "./main.mjs" } },
      "node_modules/@acme/shuttle/main.mjs": readFileSync(module),
    });
    const [alone, together] = [
      ["--library", module, "--workers", "1"],
      ["--library", "@acme/shuttle", "--workers", "2"],
    ].map((options) => JSON.parse(osdl("run", campus, "--json", ...options).stdout));
    expect(alone.status).toBe("completed");
    expect(together.scenarios).toEqual(alone.scenarios);
  });

  test("as a definition alone is enough to validate, describe and draw, but not to run", () => {
    const { osdl } = scratchFolder({ "shuttle.json": `\uFEFF${JSON.stringify(shuttle.definition)}` });
    const withIt = (...args) => osdl(...args, "--library", "shuttle.json");
    expect(withIt("validate", campus).stdout).toMatch(/: valid; it needs `shuttle`, beyond the standard libraries\n$/);
    expect(withIt("describe", "shuttle.bus").stdout).toContain("| `depart` | message in, many, external |");
    expect(withIt("diagram", campus).stdout).toContain(">Dispatcher<");
    expect(withIt("run", campus)).toMatchObject({ status: 2, stderr: expect.stringContaining("definition-only") });
  });
});

describe("a library that cannot be used is refused with its cause", () => {
  test.each([
    ["missing.mjs", undefined, "there is no such file"],
    ["./node_modules", undefined, "it is a folder"],
    ["typed.ts", "export default 1 as number", "compile TypeScript first"],
    ["broken.mjs", "export default {", "node --check"],
    ["throws.mjs", 'throw new Error("no licence")', "no licence"],
    ["lonely.mjs", 'import "osdl"', "npm install osdl"],
    ["named.mjs", "export const library = 1", "export default defineLibrary"],
    ["cut.json", '{ "osdl": ', "json-truncated"],
    ["model.json", documentOf({}), "this is a model"],
    ["old.json", withHeading({ version: "1" }), /old\.json:\d+:\d+.*\/library\/version/],
    ["des.json", withHeading({ namespace: "des" }), "`des` is reserved"],
    ["core.json", withHeading({ namespace: "core" }), "`core` is reserved"],
    ["ops.json", withHeading({ namespace: "ops" }), "`ops` is reserved"],
    ["again.json", withHeading({}), "two libraries have the namespace `shuttle`"],
  ])("%s", async (name, content, cause) => {
    const file = join(scratchFolder(content ? { [name]: content } : {}, { installed: false }).path, name);
    const { problems, message } = await loadLibraries([module, file]).catch((error) => error);
    expect(problems).toMatchObject([{ file }]);
    expect(message).toMatch(cause);
  });

  test("by the command, in one line and with status 2", () => {
    expect(scratchFolder().osdl("validate", campus, "--library", "absent")).toMatchObject({
      status: 2,
      stderr: "absent: error: cannot load this library: there is no such file or installed package [library-load]\n",
    });
  });

  test("by loadModel too", () => {
    const libraries = [libraryOf({ thing: [{ ports: [{ id: "in", direction: "inward" }] }] })];
    expect(() => loadModel(documentOf({}), { libraries })).toThrow(DocumentError);
    expect(() => loadModel(documentOf({}), { libraries })).toThrow(/^library test: .*ports\/0\/direction/);
    expect(() => loadModel(documentOf({}), { libraries: [shuttle.definition] })).toThrow("libraryOfDefinition");
  });
});

describe("a fault in a library's code is one problem, at the component", () => {
  const fail = () => {
    throw new Error("oops");
  };
  const state = [{ id: "value", type: "number", description: "" }];

  test.each([
    ["prepare", {}, { prepare: fail }, "preparing `x` (test.thing) failed: oops"],
    ["state", {}, { state: fail }, "declaring `x` (test.thing) failed: oops"],
    ["attributes", {}, { attributes: fail }, "declaring `x` (test.thing) failed: oops"],
    ["an absent param", {}, { prepare: (params, setup) => setup.number(params.size, "size") }, "no value at `size`"],
    ["no factory", {}, { prepare: () => ({}) }, "must return a function"],
    ["no equation", { metadata: { osdl: { computedState: ["value"] } } }, {}, "gives it no equation"],
  ])("%s", (_, definition, behaviour, message) => {
    const libraries = [libraryOf({ thing: [{ state, ...definition }, () => ({}), behaviour] })];
    expect(
      errorsOf(documentOf({ x: ["test.thing"] }, [], { outputs: [final("x.value")] }), { libraries }),
    ).toMatchObject([
      { code: "library-fault", pointer: "/model/components/0", message: expect.stringContaining(message) },
    ]);
  });
});
