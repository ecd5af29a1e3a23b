import type { ComponentChildren } from "preact";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { named, tellingMembers } from "../../state/catalogue";
import { explain, openView } from "../../state/navigate";
import { change } from "../../state/undo";
import { whoOf, wornOf } from "../../state/who";
import type { Character } from "../../state/work";
import { numberText, signedText } from "../../ui/format";
import { Message } from "../../ui/parts";
import { argumentsSummary, characterText, inputLabel, labelOf } from "../character/labels";

interface RowProps {
  built: Built;
  /** What the build adds to. */
  start: Character;
  build: Pick<Tools.Build, "calls" | "inputs">;
  caption: string;
  scores: { formula: string; text: string; remark?: string }[];
}

export function BuildRow({ built, start, build: { calls, inputs = {} }, caption, scores }: RowProps) {
  const added = calls.map(wornOf);
  const spent = Object.entries(inputs).map(([name, value]) => [name, String(value)] as const);
  const character: Character = {
    ...start,
    inputs: { ...start.inputs, ...Object.fromEntries(spent) },
    effects: [...start.effects, ...added],
  };
  const use = () => {
    change({ character });
    openView("character");
  };
  return (
    <li>
      {scores.map(({ formula, text, remark }, index) => (
        <div key={index} class="score">
          <button
            title="See why"
            onClick={() => explain(formula, { subject: whoOf(built.catalogue, character), caption })}
          >
            {text}
          </button>
          {remark && <span class="hint">{remark}</span>}
        </div>
      ))}
      <ol class="tags grow">
        {spent.map(([name, value]) => (
          <li key={name} class="tag">
            {inputLabel(built, name)} {value}
          </li>
        ))}
        {added.map((effect, place) => (
          <li key={place} class="tag">
            <span>
              {labelOf(built, effect)} <span class="hint">{argumentsSummary(built, effect)}</span>
            </span>
          </li>
        ))}
        {added.length + spent.length === 0 && <li class="hint">Nothing added</li>}
      </ol>
      <button class="button" onClick={use}>
        Use
      </button>
    </li>
  );
}

export function Verdict({
  of,
  children,
}: {
  of: { proven: boolean; results: unknown[] };
  children: ComponentChildren;
}) {
  if (of.results.length === 0) {
    return (
      <Message tone="warn">
        {of.proven
          ? "No build meets the conditions. Loosen them, or give more to choose from."
          : "The search ended before it found a build that meets the conditions."}
      </Message>
    );
  }
  return (
    <p class="row wrap hint">
      <span class={`badge ${of.proven ? "gain" : "warn"}`}>{of.proven ? "Proven" : "Not proven"}</span>
      {of.proven ? children : "This is the best so far."}
    </p>
  );
}

export function Builds({
  built,
  start,
  formula,
  builds,
}: Pick<RowProps, "built" | "start"> & { formula: string; builds: Tools.Builds }) {
  const percent = named(tellingMembers(built.catalogue, built.kind), formula)?.percent;
  return (
    <>
      <Verdict of={builds}>No build does better. Effects are in the order to put them on.</Verdict>
      {!builds.proven && typeof builds.bound === "number" && (
        <p class="hint">None can pass {numberText(builds.bound, percent)}.</p>
      )}
      {builds.start !== null && builds.results.length > 0 && (
        <p class="hint">
          Gains are from {numberText(builds.start, percent)}, with nothing added to {characterText(built, start)}
        </p>
      )}
      <ol class="builds">
        {builds.results.map((build, index) => {
          const remark = build.gain === null ? undefined : signedText(build.gain, percent);
          const scores = [{ formula, text: numberText(build.score, percent), remark }];
          return <BuildRow key={index} {...{ built, start, build, scores }} caption={`Build ${index + 1}`} />;
        })}
      </ol>
    </>
  );
}
