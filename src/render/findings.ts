import type { ExperimentReport } from "../analysis/report.ts";
import type { RunReport } from "../run/report.ts";
import { countOf, formatNumber } from "./numbers.ts";
import { scenarioLabel } from "./words.ts";

/** One thing that went wrong or looks wrong, however many runs it happened in. */
interface Finding {
  severity: "error" | "warning";
  code: string;
  /** The message of the first occurrence. */
  message: string;
  /** Where it first happened, and how often. */
  place: string;
}

const MOST_FINDINGS = 20;

/** Groups failures, diagnostics and warnings that differ only in their numbers. Failures come first. */
export function findingsOf(report: ExperimentReport): Finding[] {
  const groups = new Map<string, { finding: Finding; unit: string; places: Set<object> }>();
  const add = (finding: Finding, source: string | undefined, unit: string, place: object): void => {
    const key = [
      finding.severity,
      finding.code,
      source,
      finding.message.replace(/-?\d[\d.,]*(e[+-]?\d+)?/g, ""),
    ].join();
    const group = groups.get(key) ?? { finding, unit, places: new Set() };
    groups.set(key, group);
    group.places.add(place);
  };

  for (const scenario of report.scenarios) {
    const label = report.scenarios.length > 1 ? [scenarioLabel(report, scenario.index)] : [];
    for (const run of scenario.runs) {
      for (const { source, ...finding } of runFindings(run)) {
        const place = [...label, `replication ${run.replication}`, `seed ${run.seed}`].join(", ");
        add({ ...finding, place }, source, "run", run);
      }
    }
    for (const { code, message, output } of scenario.warnings) {
      add({ severity: "warning", code, message, place: label.join() }, output, "scenario", scenario);
    }
  }

  const findings = [...groups.values()].map(({ finding, unit, places }) => {
    const more = places.size > 1 ? `, and likewise in ${countOf(places.size - 1, `more ${unit}`)}` : "";
    return { ...finding, place: finding.place + more };
  });
  findings.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  if (findings.length <= MOST_FINDINGS) return findings;
  const message = `${countOf(findings.length - MOST_FINDINGS, "more kind")} of diagnostic: see the runs' own data`;
  return [...findings.slice(0, MOST_FINDINGS), { severity: "warning", code: "more", message, place: "" }];
}

/** A run that did not complete was ended by its last diagnostic; any before that are warnings. */
function runFindings(run: RunReport): (Omit<Finding, "place"> & { source?: string })[] {
  const lost = run.status !== "completed";
  if (lost && run.diagnostics.length === 0) {
    const message = `the run ${run.status} at simulation time ${formatNumber(run.finalTime)} (${run.reason})`;
    return [{ severity: "error", code: `run.${run.status}`, message }];
  }
  return run.diagnostics.map(({ code, message, source }, k) => {
    const severity = lost && k === run.diagnostics.length - 1 ? "error" : "warning";
    return { severity, code, message, source };
  });
}
