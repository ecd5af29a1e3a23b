import type { ChartConfiguration } from "chart.js";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { named, tellingMembers } from "../../state/catalogue";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { axisTitle, Chart, seriesStyle } from "../../ui/chart";
import { listText, numberText, signedText } from "../../ui/format";
import { Card, Figure, FormulaField, Status } from "../../ui/parts";
import { Picker } from "../../ui/tags";
import { characterText, inputLabel } from "../character/labels";
import { formulaChoices } from "./formulas";

type Input = Tools.Worth["inputs"][number];

function chartOf({ label, stretches }: Input, title: string, percent: boolean): ChartConfiguration {
  const data = stretches.flatMap(({ from, to, result }) => [...new Set([from, to])].map((x) => ({ x, y: result })));
  return {
    type: "line",
    data: {
      datasets: [{ data, ...seriesStyle(0, 1, "line"), stepped: "before", pointRadius: data.length > 60 ? 0 : 2 }],
    },
    options: {
      interaction: { mode: "nearest", axis: "x", intersect: false },
      plugins: { legend: { display: false } },
      scales: {
        x: { type: "linear", bounds: "data", title: axisTitle(label) },
        y: { title: axisTitle(title), ticks: { callback: (value) => numberText(Number(value), percent) } },
      },
    },
  };
}

interface WorthsProps {
  built: Built;
  title: string;
  request: Tools.Request<"worth">;
  worth: Tools.Worth;
}

function Worths({ built, title, request, worth }: WorthsProps) {
  const { value, percent, inputs, unread } = worth;
  const [picked, pick] = useState<string>();
  const drawn = named(inputs, picked) ?? inputs[0];
  // Only an input that is asked for by name has all its breakpoints.
  const closer = useAnswer<"worth">(drawn && { ...request, input: [drawn.name] });
  const course = closer.busy ? undefined : named(closer.reply?.inputs ?? [], drawn?.name);
  const breakpoint = (other: Input["next"]) =>
    other
      ? `${other.result === null ? "fails" : numberText(other.result, percent)} at ${numberText(other.at)}`
      : "none in reach";
  return (
    <>
      <Figure label={title}>{numberText(value, percent)}</Figure>
      {inputs.length > 0 && (
        <div class="table-frame" tabIndex={0}>
          <table>
            <thead>
              <tr>
                {["Input", "Now", "One more point", "Next change", "Change below"].map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {inputs.map((input) => (
                <tr key={input.name}>
                  <th>
                    <button class={input === drawn ? "" : "link"} onClick={() => pick(input.name)}>
                      {input.label}
                    </button>
                  </th>
                  <td>{numberText(input.value)}</td>
                  <td>
                    {input.worth === null ? "no more" : signedText(input.worth, percent)}
                    {input.point !== 1 && <span class="hint"> for {numberText(input.point)}</span>}
                  </td>
                  <td>{breakpoint(input.next)}</td>
                  <td>{breakpoint(input.below)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {unread.length > 0 && (
        <p class="hint">It does not depend on {listText(unread.map((name) => inputLabel(built, name)))}.</p>
      )}
      <Status answer={closer} />
      {course && (
        <Chart
          title={`${title} by ${course.label}`}
          note={characterText(built, built.character, [course.name])}
          configure={() => chartOf(course, title, percent)}
        />
      )}
    </>
  );
}

export function Worth({ built, children }: { built: Built; children: ComponentChildren }) {
  const members = tellingMembers(built.catalogue, built.kind);
  const typed = work.value.balance.formula;
  const formula = typed.trim() || members[0]?.name;
  const answer = useAnswer<"worth">(formula ? { command: "worth", ...built.subject, formula } : undefined, 250);
  const asked = answer.request?.formula ?? "";
  const setFormula = (text: string) => setPart("balance", { formula: text });
  return (
    <>
      <Card title="Question">
        {children}
        <FormulaField label="Formula" value={typed} placeholder={members[0]?.name} onChange={setFormula} />
        <Picker label="Pick a formula" groups={formulaChoices(built)} onPick={setFormula} />
        <p class="hint">
          What one more point of each of your character's inputs adds to it, and where it next changes.
        </p>
      </Card>
      <Card title="Worth" class="numbers" busy={answer.busy}>
        <Status answer={answer} />
        {answer.request && answer.reply?.inputs && (
          <Worths
            built={built}
            request={answer.request}
            title={named(members, asked)?.label ?? asked}
            worth={answer.reply as Tools.Worth}
          />
        )}
      </Card>
    </>
  );
}
