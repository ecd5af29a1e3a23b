import type { ChartConfiguration } from "chart.js";
import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { axisTitle, Chart, seriesColour } from "../../ui/chart";
import { chanceText, numberText, valueText } from "../../ui/format";
import { Figure, Message, Segments } from "../../ui/parts";

const measures = { probability: "Exactly", at_least: "At least", at_most: "At most" };
type Measure = keyof typeof measures;

/** A fight's tail goes on for hundreds of outcomes that nobody will ever see. */
const unseenTail = 1e-4;
const mostRows = 300;

function chartOf(outcomes: Tools.Outcome[], measure: Measure, title: string): ChartConfiguration {
  const chances = outcomes.map((outcome) => outcome[measure] ?? outcome.probability);
  return {
    type: "bar",
    data: {
      datasets: [
        {
          data: outcomes.map(({ value }, index) => ({ x: Number(value), y: chances[index] ?? 0 })),
          backgroundColor: seriesColour(0),
          borderRadius: 3,
          categoryPercentage: 1,
          barPercentage: 0.86,
          maxBarThickness: 64,
        },
      ],
    },
    options: {
      interaction: { mode: "nearest", axis: "x", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => `${measures[measure]} ${numberText(item?.parsed.x ?? 0)}`,
            label: ({ parsed }) => chanceText(parsed.y ?? 0),
          },
        },
      },
      scales: {
        x: {
          type: "linear",
          title: axisTitle(title),
          grid: { display: false },
          ticks: { precision: outcomes.every(({ value }) => Number.isInteger(value)) ? 0 : undefined },
        },
        y: {
          title: axisTitle(`Chance of ${measures[measure].toLowerCase()} that`),
          ticks: { maxTicksLimit: 7, callback: (chance) => chanceText(Number(chance)) },
        },
      },
    },
  };
}

interface Props {
  odds: Tools.Odds;
  /** What was asked, and of whom. */
  title: string;
  note: string;
  /** Words for true and for false. */
  verdicts?: [string, string];
}

function Numbers({ odds, title, note }: Props) {
  const [measure, setMeasure] = useState<Measure>("probability");
  const likely = odds.outcomes.filter(({ at_least = 1, at_most = 1 }) => Math.min(at_least, at_most) > unseenTail);
  const { mean, deviation = 0, percentiles = {} } = odds;
  return (
    <>
      <div class="figures">
        {mean !== null && <Figure label="Average">{numberText(mean)}</Figure>}
        <Figure label="Median">{valueText(percentiles["50"])}</Figure>
        <Figure label="5th to 95th percentile">
          {valueText({ low: percentiles["5"] ?? 0, high: percentiles["95"] ?? 0 })}
        </Figure>
        <Figure label="Standard deviation">{numberText(deviation)}</Figure>
      </div>
      <Segments
        label="Chance of"
        choices={Object.entries(measures) as [Measure, string][]}
        value={measure}
        onChange={setMeasure}
      />
      <Chart
        title={`${title}: the chance of each outcome`}
        note={note}
        configure={() => chartOf(likely, measure, title)}
      />
      <div class="table-frame short" tabIndex={0}>
        <table aria-label="Outcomes">
          <thead>
            <tr>
              <th>Outcome</th>
              {Object.values(measures).map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {likely.slice(0, mostRows).map(({ value, probability, at_least = 0, at_most = 0 }, index) => (
              <tr key={index}>
                <th>{valueText(value)}</th>
                <td>{chanceText(probability)}</td>
                <td>{chanceText(at_least)}</td>
                <td>{chanceText(at_most)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {Math.min(likely.length, mostRows) < odds.outcomes.length && (
        <p class="hint">
          The table has {Math.min(likely.length, mostRows)} of the {numberText(odds.outcomes.length)} outcomes. The
          figures count them all.
        </p>
      )}
    </>
  );
}

function Choices({ odds, verdicts }: Props) {
  return (
    <ul class="stack chances">
      {odds.outcomes
        .toSorted((a, b) => Number(b.value === true) - Number(a.value === true))
        .map(({ value, probability }, index) => (
          <li key={index}>
            <Figure label={(typeof value === "boolean" ? verdicts?.[Number(!value)] : undefined) ?? valueText(value)}>
              {chanceText(probability)}
            </Figure>
            <div class="track">
              <div class={`bar ${value === false ? "base" : "whole"}`} style={{ width: `${100 * probability}%` }} />
            </div>
          </li>
        ))}
    </ul>
  );
}

export function Distribution(props: Props) {
  const { odds } = props;
  const { interval, trials = 0, never_ends: neverEnds } = odds;
  const isNumeric = odds.percentiles !== undefined;
  const intervalText = isNumeric ? numberText : chanceText;
  return (
    <>
      <p class="row wrap hint">
        <span class={`badge ${odds.exact ? "gain" : "warn"}`}>{odds.exact ? "Exact" : "Estimate"}</span>
        {odds.exact ? "Every outcome was followed." : `From ${numberText(trials)} trials.`}
        {interval && ` With 95% confidence, from ${intervalText(interval.low)} to ${intervalText(interval.high)}.`}
      </p>
      {neverEnds > 0 && <Message tone="warn">It never ends in {chanceText(neverEnds)} of cases.</Message>}
      {isNumeric ? <Numbers {...props} /> : <Choices {...props} />}
    </>
  );
}
