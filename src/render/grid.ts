import { type Goal, rankScenarios } from "../analysis/compare.ts";
import { type Figure, figuresOf, recorded } from "../analysis/figures.ts";
import type { ExperimentReport, ScenarioReport } from "../analysis/report.ts";
import { formatEstimate, formatNumber } from "./numbers.ts";
import { describeLead, scenarioLabel, statisticLabel, summaryOf, varyingParameters } from "./words.ts";

/** A table as plain text, ready to be set in a terminal, a page or the studio. */
export interface Grid {
  columns: Column[];
  rows: Cell[][];
  /** How many of the leading columns say what a row is about. */
  keyColumns: number;
}

export interface Column {
  title: string;
  subtitle?: string;
  numeric?: boolean;
}

export interface Cell {
  text: string;
  /** To be shown after `text` and a ± sign. */
  halfWidth?: string;
  /** A remark, such as `n = 28 of 30`. */
  note?: string;
}

/** A row for each figure; or for a sweep, a column for each figure and a row for each scenario. */
export function summaryGrid(
  report: ExperimentReport,
  scenarios = report.scenarios,
  figures = figuresOf(report.spec),
): Grid {
  if (report.scenarios.length === 1) {
    const [scenario] = report.scenarios;
    const title = scenario.runs.length > 1 ? "estimate" : "value";
    return {
      columns: [{ title: "output" }, { title: "statistic" }, { title, numeric: true }],
      rows: figures.map((figure) => [
        { text: figure.output },
        { text: statisticLabel(report, figure) },
        figureCell(scenario, figure),
      ]),
      keyColumns: 2,
    };
  }
  const names = varyingParameters(report);
  const keys = names.map((title) => ({ title, numeric: typeof report.scenarios[0].parameters[title] === "number" }));
  const uneven = report.scenarios.some(({ runs }) => runs.length !== report.scenarios[0].runs.length);
  return {
    columns: [
      ...keys,
      ...(uneven ? [{ title: "runs", numeric: true }] : []),
      ...figures.map((figure) => ({ title: figure.output, subtitle: statisticLabel(report, figure), numeric: true })),
    ],
    rows: scenarios.map((scenario) => [
      ...names.map((name) => ({ text: String(scenario.parameters[name]) })),
      ...(uneven ? [{ text: formatNumber(scenario.runs.length) }] : []),
      ...figures.map((figure) => figureCell(scenario, figure)),
    ]),
    keyColumns: keys.length,
  };
}

/** For each figure of a sweep, the scenarios with its lowest and highest mean, and whether their lead is significant. */
export function extremesGrid(report: ExperimentReport, figures = figuresOf(report.spec)): Grid {
  const leaderCell = (figure: Figure, goal: Goal): Cell[] => {
    const ranking = rankScenarios(report.scenarios, { ...figure, goal });
    return ranking ? [{ text: scenarioLabel(report, ranking.leader), note: describeLead(ranking) }] : [];
  };
  const rows = figures.map((figure) => [
    { text: figure.output, note: statisticLabel(report, figure) },
    ...leaderCell(figure, "minimise"),
    ...leaderCell(figure, "maximise"),
  ]);
  const columns = [{ title: "figure" }, { title: "lowest" }, { title: "highest" }];
  return { columns, rows: rows.filter((row) => row.length === columns.length), keyColumns: 1 };
}

export function figureCell(scenario: ScenarioReport, figure: Figure): Cell {
  const summary = summaryOf(scenario, figure);
  if (!summary) return textCell(scenario, figure);
  const [text, halfWidth] = formatEstimate(summary);
  const runs = scenario.runs.length;
  const note = summary.n < runs ? `n = ${formatNumber(summary.n)} of ${formatNumber(runs)}` : undefined;
  return { text, halfWidth: halfWidth || undefined, note };
}

/** Text cannot be averaged, so the commonest final value stands for it. */
function textCell({ runs }: ScenarioReport, figure: Figure): Cell {
  const counts = new Map<string, number>();
  for (const run of runs) {
    const value = recorded(run, figure.output)?.final?.value;
    if (typeof value === "string") counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.size === 0) return { text: "no value" };
  const [text, count] = [...counts].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
  return { text, note: count < runs.length ? `in ${formatNumber(count)} of ${formatNumber(runs.length)}` : undefined };
}
