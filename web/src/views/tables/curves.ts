import type { ChartConfiguration } from "chart.js";
import type { Tools } from "statwright";
import { seriesColour } from "../../ui/chart";
import { numberText } from "../../ui/format";

export interface Series {
  title: string;
  percent: boolean;
  /** Which formula it is of. */
  column: number;
  /** For each point of the first axis: the table's row, and the value there. */
  cells: { row: number; value: Tools.Value }[];
}

/** One series for each formula, and with a second axis for each of its points too. */
export function seriesOf({ axes, headings, rows }: Tools.Table): Series[] {
  const [first, second] = axes;
  const across = second?.points ?? [undefined];
  return headings.flatMap(({ title, percent }, column) =>
    across.map((point, offset) => {
      const pointTitle = point && (second?.of === "values" ? `${second.title} ${point.title}` : point.title);
      const cells = (first?.points ?? []).map((_, index) => {
        const row = index * across.length + offset;
        return { row, value: rows[row]?.[axes.length + column] ?? null };
      });
      return {
        title: pointTitle ? (headings.length > 1 ? `${title}, ${pointTitle}` : pointTitle) : title,
        percent,
        column,
        cells,
      };
    }),
  );
}

/** More lines than this cannot be told apart. */
export const mostCurves = 8;

export function curvesOf(axis: Tools.Axis, series: Series[]): ChartConfiguration {
  const xs = axis.points.map(({ text }) => Number(text));
  const isScale = axis.of === "values" && xs.every(Number.isFinite);
  const [min, max] = [xs.reduce((a, b) => Math.min(a, b), Infinity), xs.reduce((a, b) => Math.max(a, b), -Infinity)];
  const isMixed = series.some(({ percent }) => percent) && series.some(({ percent }) => !percent);
  const percentTicks = { callback: (share: string | number) => numberText(Number(share), true) };
  return {
    type: isScale ? "line" : "bar",
    data: {
      labels: isScale ? xs : axis.points.map(({ title }) => title),
      datasets: series.map(({ title, percent, cells }, index) => ({
        label: title,
        data: cells.map(({ value }) => (typeof value === "number" ? value : null)),
        yAxisID: isMixed && percent ? "share" : "y",
        borderColor: seriesColour(index),
        backgroundColor: seriesColour(index),
        borderWidth: isScale ? 2 : 0,
        pointRadius: xs.length > 60 ? 0 : 2,
        borderRadius: 3,
      })),
    },
    options: {
      interaction: { mode: "index", intersect: false },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataset, datasetIndex, parsed }) =>
              `${dataset.label ?? ""}: ${numberText(parsed.y ?? 0, series[datasetIndex]?.percent)}`,
          },
        },
      },
      scales: {
        x: { ...(isScale && { type: "linear", min, max }), title: { display: true, text: axis.title } },
        y: series.every(({ percent }) => percent) ? { ticks: percentTicks } : {},
        ...(isMixed && { share: { position: "right", grid: { display: false }, ticks: percentTicks } }),
      },
    },
  };
}
