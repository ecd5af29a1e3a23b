import { Search as SearchIcon } from "lucide-preact";
import type { Tools } from "statwright";
import { Search } from "../../engine/search";
import type { Built } from "../../state/built";
import { effectsFor, tellingMembers } from "../../state/catalogue";
import { revealAnswer } from "../../state/navigate";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { callText, whoOf } from "../../state/who";
import type { Character, Work } from "../../state/work";
import { wearing } from "../../state/worn";
import { requiredArguments } from "../../ui/controls";
import { Card, Field, FormulaField, Segments } from "../../ui/parts";
import { SearchStatus } from "../../ui/search-status";
import { Tags } from "../../ui/tags";
import { Builds } from "./builds";
import { Frontier } from "./frontier";

const top = 5;

/** With nothing chosen yet, a small pack offers all its effects. */
const fewEffects = 12;

const search = new Search<"best" | "frontier", { start: Character; formula: string }>();

const directions: [Work["best"]["goal"], string][] = [
  ["maximize", "Maximize"],
  ["minimize", "Minimize"],
];

export function BestView({ built }: { built: Built }) {
  const { catalogue, kind, source, project } = built;
  const { best } = work.value;
  const effects = effectsFor(catalogue, kind).filter((effect) => !effect.source);
  const textOf = ({ name, parameters, abstract }: Tools.Effect) =>
    callText(name, abstract ? {} : requiredArguments(catalogue, parameters));
  const choiceOf = (effect: Tools.Effect) => ({ label: effect.label, text: textOf(effect) });
  const choose =
    best.choose ?? (effects.length <= fewEffects ? effects.filter((each) => !each.abstract).map(textOf) : []);
  const usualFormula = tellingMembers(catalogue, kind)[0]?.name ?? "";

  const start = best.keepEffects ? built.character : wearing(catalogue, built.character, []);
  const formula = best.formula.trim() || usualFormula;
  const against = best.against.trim();
  const problem = {
    ...source,
    ...whoOf(catalogue, start),
    ...(choose.length > 0 && { choose: `[${choose.join(", ")}]` }),
    ...(best.require.trim() && { require: [best.require] }),
    ...(best.spend.trim() && { spend: best.spend }),
    ...(best.atMost > 0 && { "at-most": best.atMost }),
  };
  const goalsTo = (way: typeof best.goal) => [
    ...(best.goal === way ? [formula] : []),
    ...(against && best.againstGoal === way ? [against] : []),
  ];
  const request: Tools.Request<"best" | "frontier"> =
    against || best.findsLosers
      ? { command: "frontier", ...problem, maximize: goalsTo("maximize"), minimize: goalsTo("minimize") }
      : { command: "best", ...problem, [best.goal]: formula, top };
  const last = search.since(project, request, (reply) => !!reply.results?.length);
  const found = last?.reply?.results && (last.reply as Tools.Builds | Tools.Frontier);
  const begin = () => {
    search.start({ project, request, about: { start, formula } });
    revealAnswer();
  };

  return (
    <div class="split side-first">
      <Card title="Goal">
        <Segments
          label="Direction"
          choices={directions}
          value={best.goal}
          onChange={(goal) => setPart("best", { goal })}
        />
        <FormulaField
          label="Formula"
          value={best.formula}
          placeholder={usualFormula}
          onChange={(formula) => setPart("best", { formula })}
        />
        <FormulaField
          label="Trade it against"
          value={best.against}
          placeholder="A second formula, if you like"
          onChange={(text) => setPart("best", { against: text })}
        />
        {against && (
          <Segments
            label="Direction of the second"
            choices={directions}
            value={best.againstGoal}
            onChange={(againstGoal) => setPart("best", { againstGoal })}
          />
        )}
        <Tags
          label="Choose from"
          items={choose}
          placeholder="Or type one"
          groups={[
            ["Every one of", effects.filter(({ abstract }) => abstract).map(choiceOf)],
            ["Effects", effects.filter(({ abstract }) => !abstract).map(choiceOf)],
          ]}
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
        {!against && (
          <label class="control">
            Say what is never picked
            <input
              type="checkbox"
              role="switch"
              checked={best.findsLosers}
              onChange={() => setPart("best", { findsLosers: !best.findsLosers })}
            />
          </label>
        )}
        <button class="button primary" onClick={begin}>
          <SearchIcon size={14} /> Find the best
        </button>
      </Card>
      <Card title="Best builds" class="numbers" id="answer">
        {last ? (
          <SearchStatus of={last} />
        ) : (
          <p class="empty">Choose a goal and what to choose from. Every combination and order is accounted for.</p>
        )}
        {found &&
          ("goals" in found ? (
            <Frontier built={built} start={last.about.start} frontier={found} />
          ) : (
            <Builds built={built} {...last.about} builds={found} />
          ))}
      </Card>
    </div>
  );
}
