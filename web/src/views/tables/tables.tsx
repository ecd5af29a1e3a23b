import { useLayoutEffect, useState } from "preact/hooks";
import { asksForTrials } from "../../engine/wording";
import type { Built } from "../../state/built";
import { tellingMembers } from "../../state/catalogue";
import { explain } from "../../state/navigate";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { Chart } from "../../ui/chart";
import { listText, numberText } from "../../ui/format";
import { Card, Message, Problem, usePatience, Working } from "../../ui/parts";
import { Tags } from "../../ui/tags";
import { characterText, labelOf } from "../character/labels";
import { axisChoices, leadOf, opponentOf, usualAxis, whoInRow } from "./axes";
import { AxisField } from "./axis-field";
import { columnChoices, columnsFor, formulaOf } from "./columns";
import { curvesOf, heightOfBars, isScale, mostBars, seriesOf, titleOf } from "./curves";
import { filling, startFilling, type Filling, type Question } from "./filling";
import { Grid, mostColumns, rowOrder, TableCopies, type Sorting } from "./grid";

const usualTrials = 1000;

function Progress({ state, isRandom, onRetry }: { state: Filling; isRandom: boolean; onRetry: () => void }) {
  const { cancel, failure, done, total, errors } = state;
  const { trials } = work.value.table;
  const isSlow = usePatience(!!cancel);
  return (
    <>
      {cancel && isSlow && <Working progress={{ doing: "Filling the table", done, total }} onCancel={cancel} />}
      {failure && (
        <Message tone="warn">
          {failure}{" "}
          <button class="link" onClick={onRetry}>
            Try again
          </button>
        </Message>
      )}
      {errors.slice(0, 3).map((diagnostic, index) => (
        <Problem key={index} diagnostic={diagnostic} />
      ))}
      {isRandom && trials === 0 && (isSlow || !!failure || errors.some(asksForTrials)) && (
        <button class="button start" onClick={() => setPart("table", { trials: usualTrials })}>
          Estimate each cell from {numberText(usualTrials)} trials
        </button>
      )}
      {isRandom && trials > 0 && (
        <p class="row wrap hint">
          <span class="badge warn">Estimate</span>
          Each cell is from {numberText(trials)} trials, so a chance may be {numberText(98 / Math.sqrt(trials))} points
          off.
          <button class="link" onClick={() => setPart("table", { trials: 0 })}>
            Work it out exactly
          </button>
        </p>
      )}
    </>
  );
}

export function TablesView({ built }: { built: Built }) {
  const { catalogue, kind, source, project, character } = built;
  const chosen = work.value.table;
  const rowGroups = axisChoices(built, "foe");
  const first = chosen.over || usualAxis(built, rowGroups);
  const acrossGroups = leadOf(first) === "foe=" ? axisChoices(built, "other") : rowGroups;
  const opponents = [
    opponentOf(catalogue, rowGroups, first),
    opponentOf(catalogue, acrossGroups, chosen.across),
  ].filter((each) => !!each);
  const swept = [first, chosen.across].map(leadOf);
  const usual = tellingMembers(catalogue, kind)
    .filter(({ name }) => !swept.includes(`${name}=`))
    .slice(0, 2);
  const columns = columnsFor(built, opponents, chosen.columns ?? usual.map(({ name }) => name));
  const isRandom = columns.some((column) => /\b(odds|mean)\(/.test(column));
  const trials = isRandom ? chosen.trials : 0;

  const over = [first, chosen.across].filter(Boolean);
  const request: Question["request"] = {
    command: "table",
    ...source,
    over,
    column: columns,
    trials: trials || undefined,
  };
  const key = first && columns.length > 0 ? JSON.stringify({ request, character } satisfies Question) : undefined;
  useLayoutEffect(() => {
    if (key && (filling.peek()?.key !== key || filling.peek()?.project !== project))
      startFilling(project, catalogue, key);
    if (!key) filling.peek()?.cancel?.();
  }, [key, project, catalogue]);

  const state = key && filling.value?.project === project ? filling.value : undefined;
  const table = state?.table;
  const isOutdated = !!state?.cancel && state.total === 0;
  const series = table ? seriesOf(table) : [];
  const curves = series.filter(({ cells }) => cells.some(({ value }) => typeof value === "number"));
  const drawn = curves.slice(0, mostColumns);
  const [sorting, setSorting] = useState<Sorting>();
  const order = table ? rowOrder(table, series, sorting) : [];
  const bars = table && !isScale(table) ? order.slice(0, mostBars) : undefined;
  const notes = [
    bars && bars.length < order.length && `The first ${bars.length} of ${numberText(order.length)} rows.`,
    state &&
      table &&
      characterText(
        built,
        state.character,
        table.axes.map(({ name }) => name),
      ),
    state && state.done < state.total && "The table is not finished.",
    trials > 0 && `Estimated from ${numberText(trials)} trials.`,
    drawn.length < curves.length && `The first ${drawn.length} of ${numberText(curves.length)} curves.`,
  ];

  // Columns that read an opponent go when its axis does.
  const setAxis = (axis: "over" | "across", text: string) => {
    const leads = [axis === "over" ? text : first, axis === "across" ? text : chosen.across].map(leadOf);
    const gone = opponents.filter(({ name }) => !leads.includes(`${name}=`)).map(({ name }) => name);
    const kept = chosen.columns?.filter(
      (column) =>
        !formulaOf(column)
          .split(/\W/)
          .some((word) => gone.includes(word)),
    );
    const isTaken = axis === "over" && !!leadOf(text) && leadOf(text) === leadOf(chosen.across);
    setPart("table", { [axis]: text, columns: kept?.length ? kept : undefined, ...(isTaken && { across: "" }) });
  };

  return (
    <div class="split side-first">
      <Card title="Sweep">
        <AxisField label="Rows" value={first} groups={rowGroups} onChange={(text) => setAxis("over", text)} />
        <AxisField
          label="Across"
          value={chosen.across}
          groups={acrossGroups}
          across
          onChange={(text) => setAxis("across", text)}
        />
        <Tags
          label="Columns"
          items={columns}
          placeholder="Or type a formula"
          groups={columnChoices(built, opponents)}
          onChange={(changed) => setPart("table", { columns: changed })}
        />
        <p class="hint">
          A column may be any formula, with <code>mean(…)</code> or <code>odds(…)</code> for what is random.{" "}
          <code>Title: formula</code> gives it a heading.
        </p>
      </Card>
      <div class="stack">
        <Card
          title="Table"
          class="numbers"
          busy={isOutdated}
          actions={table && <TableCopies {...{ table, series, order }} />}
        >
          {state && key && <Progress {...{ state, isRandom }} onRetry={() => startFilling(project, catalogue, key)} />}
          {table && (
            <>
              <p class="hint">
                {state.takenOff.length > 0
                  ? `Taken off for this table: ${listText(state.takenOff.map((each) => labelOf(built, each)))}. The rest is`
                  : "All else is"}{" "}
                as on your character.
              </p>
              <Grid
                key={first}
                {...{ table, series, order, sorting }}
                onSort={setSorting}
                onCell={(row, column) =>
                  explain(formulaOf(state.columns[column] ?? ""), whoInRow(built, state.character, table, row))
                }
              />
            </>
          )}
          {!key && <p class="empty">Choose the rows, and add a column.</p>}
        </Card>
        {table && drawn.length > 0 && (
          <Card title="Chart" class="numbers" busy={isOutdated}>
            <Chart
              title={titleOf(table)}
              note={notes.filter(Boolean).join(" ")}
              entries={drawn.length}
              height={bars && heightOfBars(bars.length, drawn.length)}
              configure={() => curvesOf(table, drawn, bars)}
            />
          </Card>
        )}
      </div>
    </div>
  );
}
