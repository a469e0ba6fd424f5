import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { caseOf, completed, lifeOfA, lifeOfB, pairResults, started, suiteFolder } from "./suites.ts";

describe("osdl conformance", () => {
  it("exits with 0 when cases pass or are unsupported, and saves what each produced inside --out", () => {
    const exotic = { ...caseOf("exotic"), input: { format: "machine", path: "exotic.json" } };
    const { osdl, path } = suiteFolder(
      { own: { cases: [caseOf("../one"), exotic] } },
      { "own/exotic.json": { behavior: "exotic" } },
    );
    const { status, stdout } = osdl("conformance", "own/manifest.json", "--out", "out");
    expect([status, stdout]).toEqual([0, expect.stringContaining("1 passed, 0 failed, 1 unsupported")]);
    const [events, results, trace] = readdirSync(join(path, "out"))
      .sort()
      .map((name) =>
        readFileSync(join(path, "out", name), "utf8")
          .trim()
          .split("\n"),
      )
      .map((lines) => lines.map((line) => JSON.parse(line)));
    expect(events).toEqual([started, lifeOfA[0], lifeOfB[0], ...lifeOfA.slice(1), ...lifeOfB.slice(1), completed]);
    expect(results).toEqual([pairResults]);
    expect(trace.at(-1)).toEqual({ ...completed, seq: trace.length });
  });

  it("exits with 1 when a case fails, says where, and runs the rest", () => {
    const wrong = { ...pairResults, "end.count": { final: { value: 3 } } };
    const cases = [
      caseOf("wrong", { results: "wrong.json" }),
      caseOf("lost", { results: "lost.json" }),
      caseOf("right"),
    ];
    const { status, stdout } = suiteFolder({ own: { cases } }, { "own/wrong.json": wrong }).osdl(
      "conformance",
      "own/manifest.json",
    );
    expect(status).toBe(1);
    expect(stdout).toContain("wrong: results at /end.count/final/value: expected 3, got 2");
    expect(stdout).toContain("1 passed, 2 failed");
  });

  it("exits with 2 for a suite that it refuses, and runs nothing", () => {
    const { osdl } = suiteFolder({ own: { extends: ["own@1.0.0"], cases: [caseOf("one")] } });
    expect(osdl("conformance", "own/manifest.json")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("cycle"),
    });
  });
});
