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

/** Whether its rows are numbers, which are drawn as curves. Any others are bars. */
export const isScale = ({ axes: [axis] }: Tools.Table) =>
  axis?.of === "values" && axis.points.every(({ text }) => Number.isFinite(Number(text)));

export const mostBars = 100;

/** More bars than this lie on their sides, so that there is room for every name. */
const mostUpright = 12;

export const heightOfBars = (rows: number, series: number) =>
  rows > mostUpright ? 130 + rows * Math.min(48, Math.max(18, 7 * series)) : undefined;

/** `bars` are the rows to draw as bars, in their order. Without them it draws curves. */
export function curvesOf({ axes, headings }: Tools.Table, series: Series[], bars?: number[]): ChartConfiguration {
  const [axis = { title: "", of: "values", points: [] }] = axes;
  const xs = axis.points.map(({ text }) => Number(text));
  const rows = bars ?? [...xs.keys()];
  const [along, up] = bars && bars.length > mostUpright ? (["y", "x"] as const) : (["x", "y"] as const);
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
    type: bars ? "bar" : "line",
    data: {
      labels: bars?.map((row) => axis.points[row]?.title) ?? xs,
      datasets: series.map(({ title, percent, cells }, index) => ({
        label: title,
        data: rows.map((row) => cells[row]?.value).map((value) => (typeof value === "number" ? value : null)),
        [`${up}AxisID`]: isMixed && percent ? "share" : up,
        ...seriesStyle(index, series.length, bars ? "bar" : "line"),
        pointRadius: xs.length * series.length > 240 ? 0 : 2,
        borderRadius: 3,
      })),
    },
    options: {
      indexAxis: along,
      interaction: {
        axis: series.length > 8 ? "xy" : along,
        mode: series.length > 8 ? "nearest" : "index",
        intersect: false,
      },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataset, datasetIndex, parsed }) =>
              `${dataset.label ?? ""}: ${numberText(parsed[up] ?? 0, series[datasetIndex]?.percent)}`,
          },
        },
      },
      scales: {
        [along]: {
          ...(bars ? { ticks: { autoSkip: false } } : { type: "linear", min, max }),
          title: axisTitle(axis.title),
        },
        [up]: { title: titleFor(isShare), ticks: isShare ? percentTicks : {} },
        ...(isMixed && {
          share: {
            position: up === "y" ? "right" : "top",
            title: titleFor(true),
            grid: { display: false },
            ticks: percentTicks,
          },
        }),
      },
    },
  };
}
