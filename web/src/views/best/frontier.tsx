import type { ChartConfiguration } from "chart.js";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { named, tellingMembers } from "../../state/catalogue";
import { wholeName } from "../../state/cells";
import type { Character } from "../../state/work";
import { axisTitle, Chart, seriesStyle } from "../../ui/chart";
import { listText, numberText } from "../../ui/format";
import { characterText } from "../character/labels";
import { BuildRow, Verdict } from "./builds";

const mostListed = 100;

function chartOf({ goals, results }: Tools.Frontier, titles: string[]): ChartConfiguration {
  const scale = (goal: number) => ({
    type: "linear" as const,
    grace: "5%",
    title: axisTitle(titles[goal] ?? ""),
    ticks: { callback: (value: string | number) => numberText(Number(value), goals[goal]?.percent) },
  });
  const data = results.map(({ scores: [x = 0, y = 0] }) => ({ x, y }));
  return {
    type: "line",
    data: { datasets: [{ data, ...seriesStyle(0, 1, "line"), borderWidth: 1, pointRadius: 4 }] },
    options: {
      plugins: {
        legend: { display: false },
        tooltip: { callbacks: { title: ([item]) => `Build ${(item?.dataIndex ?? 0) + 1}` } },
      },
      scales: { x: scale(0), y: scale(1) },
    },
  };
}

export function Frontier({ built, start, frontier }: { built: Built; start: Character; frontier: Tools.Frontier }) {
  const { catalogue, kind } = built;
  const { goals, results, never_picked: neverPicked } = frontier;
  const titles = goals.map(({ formula }) => named(tellingMembers(catalogue, kind), formula)?.label ?? formula);
  const choiceText = (choice: string) =>
    (named(catalogue.effects, wholeName(choice))?.label ?? wholeName(choice)) +
    choice.slice(wholeName(choice).length).replace("(", " (");
  return (
    <>
      <Verdict of={frontier}>
        {goals.length > 1 ? "No other build is better on one goal and as good on the other." : "No build does better."}
      </Verdict>
      {goals.length > 1 && results.length > 0 && (
        <Chart
          title={`The best builds for ${listText(titles)}`}
          note={characterText(built, start)}
          configure={() => chartOf(frontier, titles)}
        />
      )}
      <ol class="builds">
        {results.slice(0, mostListed).map((build, index) => {
          const scores = goals.map(({ formula, percent }, at) => ({
            formula,
            text: numberText(build.scores[at] ?? 0, percent),
            remark: titles[at],
          }));
          return <BuildRow key={index} {...{ built, start, build, scores }} caption={`Build ${index + 1}`} />;
        })}
        {results.length > mostListed && <li class="hint">and {results.length - mostListed} more</li>}
      </ol>
      {frontier.proven && neverPicked && results.length > 0 && (
        <section aria-label="Never picked" class="stack tight">
          <h3>Never picked</h3>
          {neverPicked.length === 0 && <p class="hint">Every choice is in one of the best builds.</p>}
          <ul class="findings">
            {neverPicked.map(({ choice, beaten_by: rivals, with: best }) => (
              <li key={choice}>
                <span class="name">{choiceText(choice)}</span>{" "}
                {best ? `is beaten by ${listText(rivals.map(choiceText)) || "going without"}` : "fits no build"}
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
