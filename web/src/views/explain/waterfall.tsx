import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { membersOf, named } from "../../state/catalogue";
import { explain, explainedOther } from "../../state/navigate";
import { counted, durationText, minus, rangeOf, valueText } from "../../ui/format";
import { PlaceLink, Prose } from "../../ui/parts";

type Line = Tools.Step & Partial<Tools.Modifier> & { within?: string };

const changeText = (text = "") => text.replace(/^-/, minus);

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const endings: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ordinal = (place: number) => `${place}${endings[ordinals.select(place)] ?? "th"}`;

/** Where a layer made something else of a modifier than was written. */
function writtenText({ written, rank, within }: Line): string | undefined {
  const place = typeof rank === "number" ? `${ordinal(rank + 1)} in` : "in";
  return written && `${changeText(written)} as written, ${place} ${within ?? "its layer"}`;
}

const remarksOn = ({ parameters, bearer, giver }: Line) =>
  [parameters, bearer && `on ${bearer}`, giver && `from ${giver}`].filter(Boolean).join(", ");

/** Where a value stands along the bars, from 0 to 100. A roll stands at the middle of its range. */
function scaleFor(values: Tools.Value[]) {
  const ends = values.flatMap((value) => Object.values(rangeOf(value) ?? {}) as number[]);
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  return (value: Tools.Value) => {
    const range = rangeOf(value);
    return range && (100 * ((range.low + range.high) / 2 - low)) / (high - low || 1);
  };
}

interface BarProps {
  from?: number;
  to?: number;
  tone?: string;
  lowerIsBetter?: boolean;
}

function Bar({ from, to, tone, lowerIsBetter = false }: BarProps) {
  if (from === undefined || to === undefined) return null;
  const style = { left: `${Math.min(from, to)}%`, width: `${Math.abs(to - from)}%` };
  return (
    <div class="track">
      <div class={`bar ${tone ?? (to === from ? "" : to < from === lowerIsBetter ? "gain" : "loss")}`} style={style} />
    </div>
  );
}

interface WhyProps {
  built: Built;
  line: Pick<Line, "formula" | "inputs" | "file" | "line" | "column">;
  children?: ComponentChildren;
}

/** The formula, what it read, and where it is written. */
function Why({ built, line, children }: WhyProps) {
  const isOwn = ({ name, member }: Tools.Reading) =>
    name === member && (named(membersOf(built.catalogue, built.kind), name)?.type ?? "list") !== "list";
  // A plain number, or one name, is shown already.
  const saysMore = !!line.formula && !/^-?[\d.]+%?$/.test(line.formula) && !named(line.inputs ?? [], line.formula);
  return (
    <div class="why">
      <div class="grow">
        {saysMore && <code>{line.formula}</code>}
        {line.inputs?.map((reading) =>
          isOwn(reading) ? (
            <button key={reading.name} class="reading" onClick={() => explain(reading.name, explainedOther.value)}>
              {reading.name} <b>{reading.text}</b>
            </button>
          ) : (
            typeof reading.value !== "boolean" && (
              <span key={reading.name} class="reading">
                {reading.name} <b>{reading.text}</b>
              </span>
            )
          ),
        )}
        {children}
      </div>
      <PlaceLink place={line} />
    </div>
  );
}

export function Waterfall({ explanation, built }: { explanation: Tools.Explanation; built: Built }) {
  const [showsIdle, showIdle] = useState(false);
  const { percent, base, value } = explanation;
  const lines = explanation.steps.flatMap(
    (step): Line[] => step.modifiers?.map((modifier) => ({ ...modifier, within: step.label })) ?? [step],
  );
  const applied = lines.filter((line) => line.applied);
  const at = scaleFor([base, value, ...applied.map(({ after }) => after)]);
  const lowerIsBetter = named(membersOf(built.catalogue, built.kind), explanation.name)?.lower_is_better;
  const idle = lines.length - applied.length;

  const row = (line: Line, index: number) => (
    <li key={index} class={line.applied ? "" : "idle"}>
      <div class="row">
        <span class="grow">
          <span class="name">{line.label}</span> <span class="hint">{remarksOn(line)}</span>
        </span>
        {line.applied && <span class="change">{changeText(line.did)}</span>}
        {line.applied && <strong>{valueText(line.after, percent)}</strong>}
      </div>
      {line.applied && <Bar from={at(line.before)} to={at(line.after)} lowerIsBetter={lowerIsBetter} />}
      <Why built={built} line={line.applied ? line : { ...line, formula: "", inputs: [] }}>
        <span>{line.applied ? writtenText(line) : <Prose text={line.why_not} />}</span>
        {typeof line.remaining === "number" && <span>{durationText(line.remaining, built.catalogue.clock)} left</span>}
      </Why>
    </li>
  );

  return (
    <>
      <ol class="waterfall numbers">
        <li>
          <div class="row">
            <span class="grow name">{explanation.form === "formula" ? "Formula" : "Base"}</span>
            <strong>{valueText(base, percent)}</strong>
          </div>
          <Bar from={at(0)} to={at(base)} tone="base" />
          <Why built={built} line={explanation} />
        </li>
        {(showsIdle ? lines : applied).map(row)}
        {applied.length > 0 && (
          <li class="result">
            <div class="row">
              <span class="grow name">{explanation.label}</span>
              <strong>{explanation.shown}</strong>
            </div>
            <Bar from={at(0)} to={at(value)} tone="whole" />
          </li>
        )}
      </ol>
      {idle > 0 && (
        <button class="link hint" aria-expanded={showsIdle} onClick={() => showIdle(!showsIdle)}>
          {showsIdle ? "Hide" : "Show"} {counted(idle, "step that does", "steps that do")} not apply
        </button>
      )}
    </>
  );
}
