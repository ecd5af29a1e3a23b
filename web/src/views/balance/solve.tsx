import { Target } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Tools } from "statwright";
import { Search } from "../../engine/search";
import { appendToRules } from "../../state/arrange-files";
import type { Built } from "../../state/built";
import { isNumeric, numericMembers } from "../../state/catalogue";
import { memberFor } from "../../state/cells";
import { revealAnswer } from "../../state/navigate";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { CopyButtons } from "../../ui/copy-buttons";
import { factorText, valueText } from "../../ui/format";
import { Card } from "../../ui/parts";
import { SearchStatus } from "../../ui/search-status";
import { Tags, type Choice, type Groups } from "../../ui/tags";
import { formulaChoices } from "./formulas";

const search = new Search<"solve">();

/** The rest are typed. */
const mostInGroup = 500;

/** With a range to start from: its own, or else from nothing to three times what it is. */
function variable(label: string, name: string, of: Tools.Typed | undefined, value: Tools.Value | undefined): Choice[] {
  if (!of || !isNumeric(of) || typeof value !== "number") return [];
  const far = Number((3 * value || 10).toPrecision(3));
  const [low, high] = [of.min ?? Math.min(0, far), of.max ?? Math.max(0, far)];
  return [{ label: `${label} (${valueText(value)})`, text: `${name} in ${low}..${high}` }];
}

function variableChoices({ catalogue, kind }: Built): Groups {
  const { constants, presets, effects } = catalogue;
  const inputs = numericMembers(catalogue, kind).filter(({ form }) => form === "input");
  const groups: Groups = [
    ["Constants", constants.flatMap((each) => variable(each.label, each.name, each, each.value))],
    [
      "Of ready-made ones",
      presets.flatMap((preset) =>
        Object.entries(preset.inputs).flatMap(([name, value]) => {
          const member = memberFor(catalogue, preset.kind, name);
          return variable(`${preset.label}: ${member?.label ?? name}`, `${preset.name}.${name}`, member, value);
        }),
      ),
    ],
    [
      "Of effects",
      effects.flatMap(({ name, label, parameters }) =>
        parameters.flatMap((each) => variable(`${label}: ${each.label}`, `${name}.${each.name}`, each, each.default)),
      ),
    ],
    ["Defaults", inputs.flatMap((each) => variable(each.label, `${each.kind}.${each.name}`, each, each.default))],
  ];
  return groups.map(([title, group]) => [title, group.slice(0, mostInGroup)]);
}

/** Each with a figure that is there to be changed. */
function goalChoices(built: Built): Groups {
  const figureOf = (text: string) => {
    const now = built.sheet?.stats[text];
    return text.startsWith("odds(") ? "50%" : typeof now === "number" ? Number((1.2 * now).toPrecision(2)) : 10;
  };
  return formulaChoices(built).map(([title, group]) => [
    title,
    group.map(({ label, text }) => ({ label, text: `${text} == ${figureOf(text)}` })),
  ]);
}

function Solution({ solution, isOutdated }: { solution: Tools.Solution; isOutdated: boolean }) {
  const { met, proven, values, old_values: oldValues, results, revision } = solution;
  const row = (name: string, old: string, now: string, tone = "") => (
    <li key={name} class="row">
      <code class="grow">{name}</code>
      <span class="muted">{old} →</span>
      <strong class={tone}>{now}</strong>
    </li>
  );
  return (
    <>
      <p class="row wrap hint">
        <span class={`badge ${met ? "gain" : "warn"}`}>{met ? "Met" : "Not met"}</span>
        {met
          ? "These values meet every goal."
          : `${proven ? "No values in range will do" : "The search found no values that do"}. These come nearest.`}
      </p>
      <ul class="findings" aria-label="Values">
        {Object.entries(values).map(([name, value]) => row(name, factorText(oldValues[name] ?? 0), factorText(value)))}
      </ul>
      <ul class="findings" aria-label="Goals met">
        {results.map((each) =>
          row(
            each.goal,
            valueText(each.old, each.percent),
            valueText(each.new, each.percent),
            each.met ? "gain" : "loss",
          ),
        )}
      </ul>
      {revision && (
        <>
          <pre class="code">{revision}</pre>
          <div class="row wrap">
            <button
              class="button"
              disabled={isOutdated}
              onClick={() => appendToRules(revision.trimEnd(), "the revision")}
            >
              Add it to the rules
            </button>
            <CopyButtons formats={{ Revision: () => revision }} />
          </div>
        </>
      )}
    </>
  );
}

export function Solve({ built, children }: { built: Built; children: ComponentChildren }) {
  const { project } = built;
  const { vary, goals } = work.value.balance;
  const request: Tools.Request<"solve"> = { command: "solve", ...built.subject, vary, goal: goals };
  const last = search.since(project, request, (reply) => !!reply.values);
  const start = () => {
    search.start({ project, request, about: undefined });
    revealAnswer();
  };
  return (
    <>
      <Card title="Question">
        {children}
        <Tags
          label="What may change"
          items={vary}
          placeholder="boost in 0..10"
          groups={variableChoices(built)}
          onChange={(changed) => setPart("balance", { vary: changed })}
        />
        <Tags
          label="Goals"
          items={goals}
          placeholder="damage in 20..25"
          groups={goalChoices(built)}
          onChange={(changed) => setPart("balance", { goals: changed })}
        />
        <p class="hint">Click a range or a goal to change its figures.</p>
        <button class="button primary" disabled={vary.length === 0 || goals.length === 0} onClick={start}>
          <Target size={14} /> Solve
        </button>
      </Card>
      <Card title="Solution" class="numbers" id="answer">
        {last ? (
          <SearchStatus of={last} />
        ) : (
          <p class="empty">Say what may change and what should hold, and get the values that do it.</p>
        )}
        {last?.reply?.values && <Solution solution={last.reply as Tools.Solution} isOutdated={last.isOutdated} />}
      </Card>
    </>
  );
}
