import { markup, shorten } from "../markup.ts";
import { formatInterval } from "../numbers.ts";
import { type Picture, path, titled } from "../picture.ts";
import { CHART, frame, numericAxis } from "./axes.ts";

export interface IntervalRow {
  label: string;
  mean: number;
  halfWidth: number | null;
  /** An index into the palette's tones; grey without one. */
  tone?: number;
}

const ROW_HEIGHT = 24;

/** A row for each estimate, with its interval, against a line at zero. */
export function intervalChart(title: string, xLabel: string, rows: readonly IntervalRow[]): Picture {
  const ends = rows.flatMap(({ mean, halfWidth }) => [mean - (halfWidth ?? 0), mean + (halfWidth ?? 0)]);
  const ticks = rows.map(({ label }, k) => ({ value: -k, label: shorten(label, 38) }));
  const size = { ...CHART, height: 48 + ROW_HEIGHT * rows.length };
  const { area, x, y, axes } = frame(
    numericAxis([0, ...ends], { rounded: true, ticks: 4 }),
    { least: 0.5 - rows.length, most: 0.5, ticks },
    { xLabel, size, top: 4, grid: "x" },
  );
  const marks = rows.map((row, k) => {
    const bar = path(markup`M${x(ends[2 * k])},${y(-k)}H${x(ends[2 * k + 1])}`, "stroke bold");
    const dot = markup`<circle class="solid" cx="${x(row.mean)}" cy="${y(-k)}" r="4"/>`;
    return titled(`${row.label}: ${formatInterval(row)}`, [bar, dot], `tone${row.tone ?? ""}`);
  });
  const zero = path(markup`M${x(0)},${area.y}v${area.height}`, "stroke thin");
  return { title, box: { x: 0, y: 0, ...size }, content: [axes, zero, marks] };
}
