import type { Tools } from "statwright";
import { CopyButtons } from "../../ui/copy-buttons";
import { chanceText, numberText, valueText } from "../../ui/format";
import { csvOf, markdownOf, wikitextOf } from "./copies";
import type { Series } from "./curves";

/** The page stays quick by showing no more than this. A copy has everything. */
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
}

export function TableCopies({ table: { axes }, series }: Props) {
  function gridOf<T>(
    name: (point: Tools.Axis["points"][number]) => T,
    cell: (value: Tools.Value, percent: boolean) => T,
  ) {
    const rows = (axes[0]?.points ?? []).map((point, index) => [
      name(point),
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

export function Grid({ table, series, onCell }: Props & { onCell: (row: number, column: number) => void }) {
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
      <div class="table-frame">
        <table>
          <thead>
            <tr>
              <th>{axis?.title}</th>
              {shown.map(({ title }, index) => (
                <th key={index}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {points.slice(0, mostRows).map(({ title }, index) => (
              <tr key={index}>
                <th>{title}</th>
                {shown.map((each) => cell(each, index))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(points.length > mostRows || series.length > mostColumns) && (
        <p class="hint">
          Only the start is shown. A copy has all {numberText(points.length)} rows and {numberText(series.length)}{" "}
          columns.
        </p>
      )}
    </>
  );
}
