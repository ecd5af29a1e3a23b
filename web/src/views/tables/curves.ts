import type { ChartConfiguration } from "chart.js";
import type { Tools } from "statwright";
import { axisTitle, seriesStyle } from "../../ui/chart";
import { listText, numberText } from "../../ui/format";

export interface Series {
  title: string;
  percent: boolean;
  /** Which formula it is of. */
  column: number;
  /** For each point of the first axis: the table's row, and the value there once it is worked out. */
  cells: { row: number; value?: Tools.Value }[];
}

/** One series for each formula, and with a second axis for each of its points too. */
export function seriesOf({ axes, headings, rows }: Tools.Table): Series[] {
  const [first, second] = axes;
  const across = second?.points ?? [undefined];
  return headings.flatMap(({ title, percent }, column) =>
    across.map((point, offset) => {
      const pointTitle =
        point && (second && /^(-?\d|true$|false$)/.test(point.text) ? `${second.title} ${point.title}` : point.title);
      const cells = (first?.points ?? []).map((_, index) => {
        const row = index * across.length + offset;
        return { row, value: rows[row] && (rows[row][axes.length + column] ?? null) };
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

const titles = (list: { title: string }[]) => listText(list.map(({ title }) => title));

export const titleOf = ({ headings, axes }: Tools.Table) => `${titles(headings)} by ${titles(axes)}`;

export function curvesOf({ axes, headings }: Tools.Table, series: Series[]): ChartConfiguration {
  const [axis = { title: "", of: "values", points: [] }] = axes;
  const xs = axis.points.map(({ text }) => Number(text));
  const isScale = axis.of === "values" && xs.every(Number.isFinite);
  const [min, max] = [xs.reduce((a, b) => Math.min(a, b), Infinity), xs.reduce((a, b) => Math.max(a, b), -Infinity)];
  const isMixed = series.some(({ percent }) => percent) && series.some(({ percent }) => !percent);
  const isShare = series.every(({ percent }) => percent);
  const titleFor = (shares: boolean) => {
    const drawn = headings.filter(
      ({ percent }, at) => percent === shares && series.some(({ column }) => column === at),
    );
    return axisTitle(drawn.length > 3 ? "Value" : titles(drawn));
  };
  const percentTicks = { callback: (share: string | number) => numberText(Number(share), true) };
  return {
    type: isScale ? "line" : "bar",
    data: {
      labels: isScale ? xs : axis.points.map(({ title }) => title),
      datasets: series.map(({ title, percent, cells }, index) => ({
        label: title,
        data: cells.map(({ value }) => (typeof value === "number" ? value : null)),
        yAxisID: isMixed && percent ? "share" : "y",
        ...seriesStyle(index, series.length, isScale ? "line" : "bar"),
        pointRadius: xs.length * series.length > 240 ? 0 : 2,
        borderRadius: 3,
      })),
    },
    options: {
      interaction: { mode: series.length > 8 ? "nearest" : "index", intersect: false },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataset, datasetIndex, parsed }) =>
              `${dataset.label ?? ""}: ${numberText(parsed.y ?? 0, series[datasetIndex]?.percent)}`,
          },
        },
      },
      scales: {
        x: { ...(isScale && { type: "linear", min, max }), title: axisTitle(axis.title) },
        y: { title: titleFor(isShare), ticks: isShare ? percentTicks : {} },
        ...(isMixed && {
          share: { position: "right", title: titleFor(true), grid: { display: false }, ticks: percentTicks },
        }),
      },
    },
  };
}
