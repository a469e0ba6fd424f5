import { type Figure, figuresOf, figureValues } from "../../analysis/figures.ts";
import type { ExperimentReport } from "../../analysis/report.ts";
import { histogram } from "../charts/histogram.ts";
import { extremesGrid, figureCell } from "../grid.ts";
import { type Content, markup } from "../markup.ts";
import { countOf } from "../numbers.ts";
import { inlineSvg } from "../picture.ts";
import { caveats, statisticLabel, type Verdict } from "../words.ts";
import { flaggedCard, tableCard } from "./parts.ts";

const MOST_TILES = 8;
const MOST_EXTREMES = 12;
const FEWEST_FOR_HISTOGRAM = 10;

/** The top of the page: any reason for doubt, then the best scenario, each figure's extremes, or the figures. */
export function answer(report: ExperimentReport, verdict: Verdict | undefined): Content {
  return [doubts(report), report.scenarios.length === 1 ? tiles(report) : verdict ? best(verdict) : extremes(report)];
}

function doubts(report: ExperimentReport): Content {
  const notes = caveats(report);
  const growing = report.scenarios.filter(({ warnings }) => warnings.length > 0).length;
  if (growing > 0) {
    const where = report.scenarios.length > 1 ? ` in ${countOf(growing, "scenario")}` : "";
    notes.push(`A queue is still growing at the end${where}, so its figures depend on the length of the run.`);
  }
  const link = report.status !== "cancelled" && markup` <a href="#diagnostics">See the diagnostics.</a>`;
  const flag = report.status === "failed" ? "error" : "warning";
  return notes.length > 0 && flaggedCard(flag, "Read with care", markup`<p>${notes.join(" ")}${link}</p>`);
}

function best({ clear, finding, confidence }: Verdict): Content {
  const body = markup`<p class="finding">${finding}</p><p>${confidence}</p>`;
  return clear ? flaggedCard("good", "Best scenario", body) : flaggedCard("warning", "Best estimate", body);
}

function extremes(report: ExperimentReport): Content {
  const grid = extremesGrid(report, figuresOf(report.spec).slice(0, MOST_EXTREMES));
  return grid.rows.length > 0 && tableCard(grid);
}

function tiles(report: ExperimentReport): Content {
  const figures = figuresOf(report.spec).slice(0, MOST_TILES);
  return figures.length > 0 && markup`<div class="cards tiles">${figures.map((figure) => tile(report, figure))}</div>`;
}

function tile(report: ExperimentReport, figure: Figure): Content {
  const [scenario] = report.scenarios;
  const { text, halfWidth, note } = figureCell(scenario, figure);
  const values = figureValues(scenario.runs, figure);
  const spread = values.length >= FEWEST_FOR_HISTOGRAM && values.some((value) => value !== values[0]);
  return markup`<figure class="card">
    <figcaption>${figure.output}<br><small>${statisticLabel(report, figure)}${note && `, ${note}`}</small></figcaption>
    <p class="value">${text} ${halfWidth && markup`<small>± ${halfWidth}</small>`}</p>
    ${spread && inlineSvg(histogram("How it varies from run to run", values))}</figure>`;
}
