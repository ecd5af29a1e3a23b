import { Search as SearchIcon } from "lucide-preact";
import type { Tools } from "statwright";
import { errorsOf } from "../../engine/ask";
import type { Built } from "../../state/built";
import { effectsFor, named, tellingMembers } from "../../state/catalogue";
import { replaceCharacter } from "../../state/character";
import { explain, openView } from "../../state/navigate";
import { setPart, work } from "../../state/projects";
import { callText, whoOf, wornOf } from "../../state/who";
import type { Character } from "../../state/work";
import { requiredArguments } from "../../ui/controls";
import { numberText, signedText } from "../../ui/format";
import { Card, Field, FormulaField, Message, Problem, Segments, Working } from "../../ui/parts";
import { Tags } from "../../ui/tags";
import { argumentsSummary, labelOf } from "../character/worn-list";
import { search, startSearch, type Search } from "./search";

const top = 5;

/** With nothing chosen yet, a small pack offers all its effects. */
const fewEffects = 12;

function Results({ built, done, builds }: { built: Built; done: Search; builds: Tools.Builds }) {
  const { catalogue } = built;
  const formula = done.request.maximize ?? done.request.minimize ?? "";
  const percent = named(tellingMembers(catalogue, built.kind), formula)?.percent;
  const row = ({ score, gain, calls, inputs = {} }: Tools.Build, index: number) => {
    const added = calls.map(wornOf);
    const spent = Object.entries(inputs).map(([name, value]) => [name, String(value)] as const);
    const character: Character = {
      ...done.start,
      inputs: { ...done.start.inputs, ...Object.fromEntries(spent) },
      effects: [...done.start.effects, ...added],
    };
    return (
      <li key={index}>
        <div class="score">
          <button
            title="See why"
            onClick={() => explain(formula, { subject: whoOf(catalogue, character), caption: `Build ${index + 1}` })}
          >
            {numberText(score, percent)}
          </button>
          {gain !== null && <span class="hint">{signedText(gain, percent)}</span>}
        </div>
        <ol class="tags grow">
          {spent.map(([name, value]) => (
            <li key={name} class="tag">
              {name} {value}
            </li>
          ))}
          {added.map((effect, place) => (
            <li key={place} class="tag">
              <span>
                {labelOf(built, effect)} <span class="hint">{argumentsSummary(effect)}</span>
              </span>
            </li>
          ))}
          {added.length + spent.length === 0 && <li class="hint">Nothing added</li>}
        </ol>
        <button
          class="button"
          onClick={() => {
            replaceCharacter(character);
            openView("character");
          }}
        >
          Use
        </button>
      </li>
    );
  };
  return (
    <>
      <p class="row wrap hint">
        <span class={`badge ${builds.proven ? "gain" : "warn"}`}>{builds.proven ? "Proven" : "Not proven"}</span>
        {builds.proven ? "No build does better. Effects are in the order to put them on." : "This is the best so far."}
        {!builds.proven && typeof builds.bound === "number" && ` None can pass ${numberText(builds.bound, percent)}.`}
      </p>
      <ol class="builds">{builds.results.map(row)}</ol>
    </>
  );
}

export function BestView({ built }: { built: Built }) {
  const { catalogue, kind, source, project } = built;
  const { best } = work.value;
  const effects = effectsFor(catalogue, kind).filter((effect) => !effect.source);
  const textOf = ({ name, parameters, abstract }: Tools.Effect) =>
    callText(name, abstract ? {} : requiredArguments(catalogue, parameters));
  const choose =
    best.choose ?? (effects.length <= fewEffects ? effects.filter((each) => !each.abstract).map(textOf) : []);
  const usualFormula = tellingMembers(catalogue, kind)[0]?.name ?? "";

  const start = { ...built.character, effects: best.keepEffects ? built.character.effects : [] };
  const request: Tools.Request<"best"> = {
    command: "best",
    ...source,
    ...whoOf(catalogue, start),
    [best.goal]: best.formula.trim() || usualFormula,
    top,
    ...(choose.length > 0 && { choose: `[${choose.join(", ")}]` }),
    ...(best.require.trim() && { require: [best.require] }),
    ...(best.spend.trim() && { spend: best.spend }),
    ...(best.atMost > 0 && { "at-most": best.atMost }),
  };
  const done = search.value?.project === project ? search.value : undefined;
  const isOutdated = done && !done.cancel && JSON.stringify(done.request) !== JSON.stringify(request);

  return (
    <div class="split side-first">
      <Card title="Goal">
        <Segments
          label="Direction"
          choices={[
            ["maximize", "Maximize"],
            ["minimize", "Minimize"],
          ]}
          value={best.goal}
          onChange={(goal) => setPart("best", { goal })}
        />
        <FormulaField
          label="Formula"
          value={best.formula}
          placeholder={usualFormula}
          onChange={(formula) => setPart("best", { formula })}
        />
        <Tags
          label="Choose from"
          items={choose}
          placeholder="An effect or a family"
          suggestions={effects.map((each) => [textOf(each), each.abstract ? `${each.label}: all of them` : each.label])}
          onChange={(changed) => setPart("best", { choose: changed })}
        />
        <FormulaField
          label="Only if"
          value={best.require}
          placeholder={`${usualFormula} >= 1`}
          onChange={(require) => setPart("best", { require })}
        />
        <FormulaField
          label="Points to spend"
          value={best.spend}
          placeholder="10 on a, b, c"
          onChange={(spend) => setPart("best", { spend })}
        />
        <Field label="At most this many effects">
          <input
            type="number"
            min={1}
            placeholder="No limit"
            value={best.atMost || ""}
            onInput={({ currentTarget }) =>
              setPart("best", { atMost: Math.max(0, Math.floor(currentTarget.valueAsNumber) || 0) })
            }
          />
        </Field>
        <label class="control">
          Keep the character's own effects
          <input
            type="checkbox"
            role="switch"
            checked={best.keepEffects}
            onChange={() => setPart("best", { keepEffects: !best.keepEffects })}
          />
        </label>
        <button class="button primary" onClick={() => startSearch({ project, request, start })}>
          <SearchIcon size={14} /> Find the best
        </button>
      </Card>
      <Card title="Best builds" class="numbers">
        {!done && (
          <p class="empty">Choose a goal and what to choose from. Every combination and order is accounted for.</p>
        )}
        {done?.cancel && <Working progress={done.progress} onCancel={done.cancel} />}
        {done?.failure && <Message tone="warn">{done.failure}</Message>}
        {isOutdated && (
          <Message tone="warn">The goal, the character or the rules have changed since this search.</Message>
        )}
        {done?.reply && errorsOf(done.reply).map((diagnostic) => <Problem diagnostic={diagnostic} />)}
        {done?.reply?.results && <Results built={built} done={done} builds={done.reply as Tools.Builds} />}
      </Card>
    </div>
  );
}
