import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import { useAnswer } from "../../engine/use-answer";
import { asksForTrials } from "../../engine/wording";
import type { Built } from "../../state/built";
import { fighters, isKind, membersOf, named, winnerOf } from "../../state/catalogue";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import { argumentsText, callText, splitList } from "../../state/who";
import type { Texts } from "../../state/work";
import { Arguments, requiredArguments } from "../../ui/controls";
import { numberText } from "../../ui/format";
import { Card, Field, FormulaField, Prose, Segments, Status } from "../../ui/parts";
import { characterText, savedLabel } from "../character/labels";
import { Distribution } from "./distribution";
import { Fighter } from "./fighter";

const trials = 20_000;

type Subject = Tools.Named & Tools.Typed & { parameters: Tools.Parameter[]; isRoll: boolean };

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
function argumentsFor({ catalogue, kind, sheet }: Built, subject: Subject, chosen: Texts): Texts {
  const own = sheet && fighters(subject).find(({ of }) => isKind(catalogue, kind, of ?? "entity"));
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

/** What true and false mean, where the formula is one call: who wins, or else whether the thing happens. */
function verdictsOf({ catalogue }: Built, formula: string): [string, string] | undefined {
  const [, name, inside = ""] = /^(\w+)\((.*)\)$/s.exec(formula) ?? [];
  const action = named(catalogue.actions, name);
  // In `a(x) and b(y)`, the first bracket closes early.
  let depth = 0;
  if (!action || Array.from(inside).some((mark) => (depth += Number(mark === "(") - Number(mark === ")")) < 0)) return;
  const winner = winnerOf(action);
  if (!winner) return [`${action.label}: yes`, `${action.label}: no`];
  const given = splitList(inside).map((text, index) => {
    const [, parameter = action.parameters[index]?.name, value = text] = /^(\w+)\s*=(?!=)\s*(.*)$/s.exec(text) ?? [];
    return { name: parameter ?? "", value };
  });
  const titleOf = (fighter?: Tools.Parameter) => {
    const who = /^\w+/.exec(named(given, fighter?.name)?.value ?? "")?.[0];
    return who === "self"
      ? "Your character"
      : (named([...catalogue.presets, ...catalogue.kinds], who)?.label ?? fighter?.label);
  };
  const loser = fighters(action).find((each) => each !== winner);
  const isMirror = titleOf(winner) === titleOf(loser);
  const wins = (fighter?: Tools.Parameter) =>
    `${titleOf(fighter) ?? ""}${isMirror ? ` (${fighter?.name ?? ""})` : ""} wins`;
  return [wins(winner), wins(loser)];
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
    formula
      ? {
          command: "odds",
          ...(built.sheet ? built.subject : built.source),
          formula,
          ...(sampled === formula && { trials }),
        }
      : undefined,
    mode === "formula" ? 250 : 0,
  );
  const { reply } = answer;
  const isOutgrown = !answer.busy && reply?.ok === false && reply.diagnostics.some(asksForTrials);

  const parameters = subject ? withFighterLabels(subject) : [];
  const saved = built.character.saved ? (built.roster?.entities ?? []) : [];
  const others: [string, string][] = [
    ["self", "Your character"],
    ["none", "Nobody"],
    ...saved.map((each): [string, string] => [each.name, savedLabel(each)]),
  ];
  const setArguments = (changed: Texts) => setPart("odds", { subject: subject?.name ?? "", args: changed });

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
            {fighters({ parameters }).map((of) => (
              <Fighter
                key={`${subject.name} ${of.name}`}
                {...{ of, others }}
                catalogue={built.catalogue}
                value={args[of.name] ?? "none"}
                onChange={(value) => setArguments({ ...args, [of.name]: value })}
              />
            ))}
            <Arguments
              catalogue={built.catalogue}
              parameters={parameters.filter(({ type }) => type !== "entity")}
              args={args}
              onChange={setArguments}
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
        {reply?.outcomes && (
          <Distribution
            odds={reply as Tools.Odds}
            title={mode === "pick" && subject ? subject.label : formula}
            note={
              mode === "pick" && subject && !subject.isRoll
                ? formula
                : built.sheet
                  ? characterText(built, built.character)
                  : ""
            }
            verdicts={verdictsOf(built, answer.request?.formula ?? "")}
          />
        )}
        {!formula && <p class="empty">Type a formula to see the chance of each outcome.</p>}
      </Card>
    </div>
  );
}
