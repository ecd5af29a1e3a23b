import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { membersOf, tellingMembers } from "../../state/catalogue";
import { explain } from "../../state/navigate";
import { setPart, work } from "../../state/projects";
import { whoOf } from "../../state/who";
import { Chart } from "../../ui/chart";
import { CopyButtons } from "../../ui/copy-buttons";
import { numberText, valueText } from "../../ui/format";
import { Card, Status } from "../../ui/parts";
import { Tags } from "../../ui/tags";
import { axisChoices, axisName, characterFor, whoInRow, type AxisChoice } from "./axes";
import { curvesOf, mostCurves, seriesOf, type Series } from "./curves";

/** The page stays quick by showing no more than this. A copy has everything. */
const mostRows = 200;
const mostColumns = 60;

interface AxisProps {
  label: string;
  value: string;
  groups: [string, AxisChoice[]][];
  optional?: boolean;
  onChange: (text: string) => void;
}

function AxisField({ label, value, groups, optional, onChange }: AxisProps) {
  const choices = groups.flatMap(([, group]) => group);
  const chosen =
    choices.find(({ text }) => text === value) ?? choices.find(({ text }) => axisName(text) === axisName(value));
  return (
    <div class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={chosen?.text ?? ""}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {(optional ?? !chosen) && <option value="">{value && !chosen ? "As typed" : "Nothing"}</option>}
        {groups.map(([title, group]) => (
          <optgroup key={title} label={title}>
            {group.map((choice) => (
              <option key={choice.text} value={choice.text}>
                {choice.label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      {(!optional || value) && (
        <input
          type="text"
          class="code"
          aria-label={`${label}, as text`}
          spellcheck={false}
          autocapitalize="off"
          value={value}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
    </div>
  );
}

interface GridProps {
  table: Tools.Table;
  series: Series[];
  onCell: (row: number, column: number) => void;
}

function Grid({ table, series, onCell }: GridProps) {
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
    const { row, value } = cells[index] ?? { row: 0, value: null };
    const { low = 0, high = 0 } = extents[column] ?? {};
    const heat = second && typeof value === "number" && high > low ? (value - low) / (high - low) : 0;
    return (
      <td key={`${column} ${row}`} class="heat" style={{ "--heat": String(heat) }}>
        <button onClick={() => onCell(row, column)}>{value === null ? "fails" : valueText(value, percent)}</button>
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

export function TablesView({ built }: { built: Built }) {
  const { catalogue, kind, source } = built;
  const chosen = work.value.table;
  const groups = axisChoices(built);
  const first = chosen.over || (groups[0]?.[1][0]?.text ?? "");
  const over = [first, chosen.across].filter(Boolean);
  const columns =
    chosen.columns ??
    tellingMembers(catalogue, kind)
      .slice(0, 2)
      .map(({ name }) => name);
  const character = characterFor(built, over);

  const answer = useAnswer<"table">(
    first && columns.length > 0
      ? { command: "table", ...source, ...whoOf(catalogue, character), over, column: columns }
      : undefined,
  );
  const table = answer.reply?.rows && (answer.reply as Tools.Table);
  const series = table ? seriesOf(table) : [];
  const curves = series.filter(({ cells }) => cells.some(({ value }) => typeof value === "number"));
  const axis = table?.axes[0];
  const members = membersOf(catalogue, kind).filter(({ form }) => form !== "slot" && form !== "link");

  return (
    <div class="split side-first">
      <Card title="Sweep">
        <AxisField label="Rows" value={first} groups={groups} onChange={(text) => setPart("table", { over: text })} />
        <AxisField
          label="Across"
          value={chosen.across}
          groups={groups}
          optional
          onChange={(across) => setPart("table", { across })}
        />
        <Tags
          label="Columns"
          items={columns}
          placeholder="A stat or a formula"
          suggestions={members.map(({ name, label, form }) => [form === "roll" ? `mean(${name})` : name, label])}
          onChange={(changed) => setPart("table", { columns: changed })}
        />
        <p class="hint">
          All else stays as on your character. A column may be any formula, with <code>mean(…)</code> or{" "}
          <code>odds(…)</code> for what is random. <code>Title: formula</code> gives it a heading.
        </p>
      </Card>
      <div class="stack">
        {axis && curves.length > 0 && curves.length <= mostCurves && (
          <Card title="Curves" class="numbers" busy={answer.busy}>
            <Chart label={`Each column against ${axis.title}`} configure={() => curvesOf(axis, curves)} />
          </Card>
        )}
        <Card
          title="Table"
          class="numbers"
          busy={answer.busy}
          actions={
            table && answer.request && <CopyButtons request={answer.request} offered={["wiki", "csv", "markdown"]} />
          }
        >
          <Status answer={answer} />
          {table && (
            <Grid
              table={table}
              series={series}
              onCell={(row, column) => {
                const formula = answer.request?.column[column]?.replace(/^[^:({[]*:\s*/, "") ?? "";
                explain(formula, whoInRow(built, character, table, row));
              }}
            />
          )}
          {!answer.request && !answer.busy && <p class="empty">Choose the rows, and add a column.</p>}
        </Card>
      </div>
    </div>
  );
}
