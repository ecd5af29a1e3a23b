import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { isKind, membersOf, named } from "../../state/catalogue";
import { setPart, work } from "../../state/projects";
import { argumentsText, callText } from "../../state/who";
import type { Texts } from "../../state/work";
import { Arguments, requiredArguments } from "../../ui/controls";
import { numberText } from "../../ui/format";
import { Card, Field, FormulaField, Prose, Segments, Status } from "../../ui/parts";
import { Distribution } from "./distribution";

const trials = 20_000;

type Subject = Tools.Named & { parameters: Tools.Parameter[]; isRoll: boolean };

const fighters = ({ parameters }: Subject) => parameters.filter(({ type }) => type === "entity");

/** Whatever can be asked for its odds, with fights first. */
function subjectsOf({ catalogue, kind }: Built): [string, Subject[]][] {
  const actions = catalogue.actions.filter(({ type }) => type !== "none").map((each) => ({ ...each, isRoll: false }));
  const rolls = membersOf(catalogue, kind).filter(({ form }) => form === "roll");
  const groups: [string, Subject[]][] = [
    ["Two fighters", actions.filter((each) => fighters(each).length >= 2)],
    ["Your character's rolls", rolls.map((roll) => ({ ...roll, parameters: roll.context, isRoll: true }))],
    ["Other actions", actions.filter((each) => fighters(each).length < 2)],
  ];
  return groups.filter(([, subjects]) => subjects.length > 0);
}

/** The character takes the first part that suits it, and ready-made entities take the others. */
function argumentsFor({ catalogue, kind }: Built, subject: Subject, chosen: Texts): Texts {
  const own = fighters(subject).find(({ of }) => isKind(catalogue, kind, of ?? "entity"));
  const usual = requiredArguments(catalogue, subject.parameters);
  for (const { name, of } of fighters(subject).filter(({ required }) => required)) {
    const preset = catalogue.presets.find((each) => isKind(catalogue, each.kind, of ?? "entity"));
    if (name === own?.name || preset) usual[name] = name === own?.name ? "self" : (preset?.name ?? "");
  }
  return {
    ...usual,
    ...Object.fromEntries(Object.entries(chosen).filter(([name]) => named(subject.parameters, name))),
  };
}

/** Parameters called `a` and `d` say little by themselves. */
function withFighterLabels(subject: Subject): Tools.Parameter[] {
  const [first, second] = fighters(subject);
  const labelOf = (each: Tools.Parameter) =>
    each.name.length > 1
      ? each.label
      : each === first
        ? `Who (${each.name})`
        : each === second
          ? `Against (${each.name})`
          : each.label;
  return subject.parameters.map((each) => ({ ...each, label: labelOf(each) }));
}

export function OddsView({ built }: { built: Built }) {
  const { odds } = work.value;
  const groups = subjectsOf(built);
  const subjects = groups.flatMap(([, group]) => group);
  const subject = named(subjects, odds.subject) ?? subjects[0];
  const mode = subject ? odds.mode : "formula";
  const args = subject ? argumentsFor(built, subject, odds.args) : {};
  const picked = subject && (subject.isRoll ? callText(subject.name, args) : `${subject.name}(${argumentsText(args)})`);
  const formula = (mode === "pick" ? picked : odds.formula.trim()) ?? "";

  // Sampling is only ever asked for, and only for this one formula.
  const [sampled, setSampled] = useState<string>();
  const answer = useAnswer<"odds">(
    formula ? { command: "odds", ...built.subject, formula, ...(sampled === formula && { trials }) } : undefined,
    mode === "formula" ? 250 : 0,
  );
  const { reply } = answer;
  const isOutgrown =
    !answer.busy && reply?.ok === false && reply.diagnostics.some(({ hint }) => hint.includes("trials"));

  return (
    <div class="split side-first">
      <Card title="Question">
        {subject && (
          <Segments
            label="Kind of question"
            choices={[
              ["pick", "Pick"],
              ["formula", "Type a formula"],
            ]}
            value={mode}
            onChange={(chosen) => setPart("odds", { mode: chosen, formula: odds.formula || picked })}
          />
        )}
        {mode === "pick" && subject ? (
          <>
            <Field label="What happens">
              <select
                aria-label="What happens"
                value={subject.name}
                onChange={({ currentTarget }) => {
                  // The same fighters go on to the next question, whatever it calls them.
                  const next = named(subjects, currentTarget.value) ?? subject;
                  const carried = fighters(next).flatMap(({ name, of }, index) => {
                    const old = fighters(subject)[index];
                    return old && old.of === of ? [[name, args[old.name] ?? "none"] as const] : [];
                  });
                  setPart("odds", { subject: next.name, args: Object.fromEntries(carried) });
                }}
              >
                {groups.map(([label, group]) => (
                  <optgroup key={label} label={label}>
                    {group.map((each) => (
                      <option key={each.name} value={each.name}>
                        {each.label}
                      </option>
                    ))}
                  </optgroup>
                ))}
              </select>
            </Field>
            {subject.doc && (
              <p class="hint">
                <Prose text={subject.doc} />
              </p>
            )}
            <Arguments
              catalogue={built.catalogue}
              parameters={withFighterLabels(subject)}
              args={args}
              others={[
                ["self", "Your character"],
                ["none", "Nobody"],
              ]}
              onChange={(changed) => setPart("odds", { subject: subject.name, args: changed })}
            />
            <code class="muted">{formula}</code>
          </>
        ) : (
          <>
            <FormulaField
              label="Formula"
              value={odds.formula}
              placeholder="keep_highest(3, 4, 6)"
              onChange={(text) => setPart("odds", { formula: text })}
            />
            <p class="hint">
              Dice, rolls and actions all work. Plain names are your character's, and <code>self</code> is the
              character.
            </p>
          </>
        )}
      </Card>
      <Card title="Odds" class="numbers" busy={answer.busy}>
        <Status answer={answer} />
        {(isOutgrown || answer.failure) && sampled !== formula && (
          <button class="button" onClick={() => setSampled(formula)}>
            Estimate it from {numberText(trials)} trials
          </button>
        )}
        {reply?.outcomes && <Distribution odds={reply as Tools.Odds} />}
        {!formula && <p class="empty">Type a formula to see the chance of each outcome.</p>}
      </Card>
    </div>
  );
}
