import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { CopyButtons } from "../../ui/copy-buttons";
import { chanceText, numberText, valueText } from "../../ui/format";
import { csvOf, markdownOf, wikitextOf } from "./copies";
import type { Series } from "./curves";

/** The page stays quick by showing no more than this at once. A copy has everything. */
const mostRows = 200;
export const mostColumns = 60;

function cellText(value: Tools.Value | undefined, percent: boolean): string {
  if (value === undefined) return "…";
  if (value === null) return "fails";
  return percent && typeof value === "number" && value > 0.9999 && value < 1
    ? chanceText(value)
    : valueText(value, percent);
}

interface Props {
  table: Tools.Table;
  series: Series[];
  /** The points of the first axis, as they are listed. */
  order: number[];
}

export interface Sorting {
  /** Of the series to go by. */
  title: string;
  descending: boolean;
}

/** Cells that have no value come last either way. */
export function rowOrder({ axes }: Tools.Table, series: Series[], sorting?: Sorting): number[] {
  const order = [...(axes[0]?.points.keys() ?? [])];
  const by = series.find(({ title }) => title === sorting?.title);
  if (!by) return order;
  const keys = by.cells.map(({ value = null }) =>
    value === null || typeof value === "number" ? value : valueText(value),
  );
  const sign = sorting?.descending ? -1 : 1;
  return order.sort((first, second) => {
    const [a = null, b = null] = [keys[first], keys[second]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b)));
  });
}

export function TableCopies({ table: { axes }, series, order }: Props) {
  function gridOf<T>(
    name: (point: Tools.Axis["points"][number]) => T,
    cell: (value: Tools.Value, percent: boolean) => T,
  ) {
    const rows = order.map((index) => [
      name(axes[0]?.points[index] ?? { text: "", title: "" }),
      ...series.map(({ cells, percent }) => {
        const value = cells[index]?.value ?? null;
        return value === null ? "" : cell(value, percent);
      }),
    ]);
    return [[axes[0]?.title ?? "", ...series.map(({ title }) => title)], ...rows];
  }
  const shown = () => gridOf(({ title }) => title, cellText);
  const full = () =>
    gridOf<string | number>(
      ({ text, title }) => (Number.isFinite(Number(text)) ? Number(text) : title),
      (value, percent) => (typeof value === "number" ? Number(value.toPrecision(15)) : cellText(value, percent)),
    );
  const formats = {
    Wikitext: () => wikitextOf(shown()),
    CSV: () => csvOf(full()),
    Markdown: () => markdownOf(shown()),
  };
  return <CopyButtons formats={formats} />;
}

interface GridProps extends Props {
  sorting?: Sorting;
  onSort: (sorting?: Sorting) => void;
  onCell: (row: number, column: number) => void;
}

export function Grid({ table, series, order, sorting, onSort, onCell }: GridProps) {
  const [wanted, setTop] = useState(0);
  const top = wanted < order.length ? wanted : 0;
  const page = order.slice(top, top + mostRows);
  const heading = ({ title }: Series, index: number) => {
    const way = sorting?.title === title ? (sorting.descending ? "descending" : "ascending") : undefined;
    const sort = () => {
      onSort(way === "ascending" ? undefined : { title, descending: !way });
      setTop(0);
    };
    return (
      <th key={index} aria-sort={way}>
        <button title="Sort by this" onClick={sort}>
          {title}
        </button>
      </th>
    );
  };
  const [axis, second] = table.axes;
  const points = axis?.points ?? [];
  const shown = series.slice(0, mostColumns);
  const extents = table.headings.map((_, column) => {
    const numbers = table.rows.map((row) => row[table.axes.length + column]).filter((cell) => typeof cell === "number");
    return {
      low: numbers.reduce((a, b) => Math.min(a, b), Infinity),
      high: numbers.reduce((a, b) => Math.max(a, b), -Infinity),
    };
  });
  const cell = ({ cells, column, percent }: Series, index: number) => {
    const { row, value } = cells[index] ?? { row: 0 };
    const { low = 0, high = 0 } = extents[column] ?? {};
    const heat = second && typeof value === "number" && high > low ? (value - low) / (high - low) : 0;
    return (
      <td key={`${column} ${row}`} class="heat" style={{ "--heat": String(heat) }}>
        <button disabled={value === undefined} onClick={() => onCell(row, column)}>
          {cellText(value, percent)}
        </button>
      </td>
    );
  };
  return (
    <>
      <div class="table-frame" key={top}>
        <table>
          <thead>
            <tr>
              <th>{axis?.title}</th>
              {shown.map(heading)}
            </tr>
          </thead>
          <tbody>
            {page.map((index) => (
              <tr key={index}>
                <th>{points[index]?.title}</th>
                {shown.map((each) => cell(each, index))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {order.length > mostRows && (
        <div class="row wrap">
          <span class="hint grow">
            Rows {numberText(top + 1)} to {numberText(top + page.length)} of {numberText(order.length)}. A copy has all.
          </span>
          <button class="button" disabled={top === 0} onClick={() => setTop(top - mostRows)}>
            Previous
          </button>
          <button class="button" disabled={top + mostRows >= order.length} onClick={() => setTop(top + mostRows)}>
            Next
          </button>
        </div>
      )}
      {series.length > mostColumns && (
        <p class="hint">
          The first {mostColumns} columns are shown. A copy has all {numberText(series.length)}.
        </p>
      )}
    </>
  );
}
