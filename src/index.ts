export {
  compareScenarios,
  type Difference,
  type Goal,
  type Objective,
  type Ranking,
  rankScenarios,
} from "./analysis/compare.ts";
export { type Estimate, estimate } from "./analysis/estimate.ts";
export { type Figure, figureValues, findFigure } from "./analysis/figures.ts";
export { type PrecisionPlan, type PrecisionTarget, planReplications } from "./analysis/precision.ts";
export { type ExperimentReport, type FigureSummary, reportExperiment, type ScenarioReport } from "./analysis/report.ts";
export { meanSeries, type SeriesOutput, type SeriesPoint, seriesOutputs } from "./analysis/series.ts";
export { adviseWarmup, type WarmupAdvice } from "./analysis/warmup.ts";
export { comparisonsCsv, runsCsv, seriesCsv, summaryCsv } from "./render/csv.ts";
export { formatDiagnostics, formatTable, type TableOptions } from "./render/table.ts";
