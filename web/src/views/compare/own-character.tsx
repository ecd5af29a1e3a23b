import type { Tools } from "statwright";
import { reasonOf } from "../../engine/ask";
import { useAnswer } from "../../engine/use-answer";
import type { Built } from "../../state/built";
import { withLabels } from "../../state/catalogue";
import { rowsOf } from "../../state/cells";
import { explain } from "../../state/navigate";
import { work } from "../../state/projects";
import type { Source } from "../../state/rules";
import { setPart } from "../../state/undo";
import { chanceText, numberText, valueText } from "../../ui/format";
import { Card, Status } from "../../ui/parts";
import { Tags } from "../../ui/tags";
import { formulaChoices } from "../balance/formulas";
import { shifts } from "../character/sheet";

interface Props {
  built: Built;
  before: Source;
  after: Source;
}

export function OwnCharacter({ built, before, after }: Props) {
  const sheets = [
    useAnswer<"show">({ command: "show", ...built.subject, ...before }),
    useAnswer<"show">({ command: "show", ...built.subject, ...after }),
  ] as const;
  const [old, now] = sheets.map(({ reply }) => reply?.members && (reply as Tools.Sheet));
  const changes = old && now ? shifts(built, old, now) : [];
  const textIn = (sheet: Tools.Sheet | undefined, member: string) =>
    sheet && rowsOf(sheet).find(({ name }) => name === member)?.text;
  const failed = sheets.find(({ reply }) => reply && !reply.members);
  return (
    <Card title="Your character" class="numbers">
      {failed && (
        <p class="hint">
          It cannot be built under both: {failed.reply && withLabels(built.catalogue, reasonOf(failed.reply))}
        </p>
      )}
      {old && now && changes.length === 0 && <p class="hint">The stats on its sheet are the same under both.</p>}
      {changes.length > 0 && (
        <ul class="stack tight">
          {changes.map(({ name, label, text, tone }) => (
            <li key={name} class="row">
              <span class="grow">{label}</span>
              <button class="muted" onClick={() => explain(name, { subject: before, caption: "Before" })}>
                {textIn(old, name)} →
              </button>
              <button class="name" onClick={() => explain(name, { subject: after, caption: "After" })}>
                {textIn(now, name)}
              </button>
              {!text.startsWith("→") && <span class={`badge ${tone}`}>{text}</span>}
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

/** Its one value, or else its chance or its mean. */
function figureOf(formula: string, { outcomes, mean, faults, never_ends: neverEnds }: Partial<Tools.Odds> = {}) {
  const [first, second] = outcomes ?? [];
  if (!outcomes || !first) return "…";
  const remark = faults?.length || neverEnds ? " (where it gives one)" : "";
  if (!second) return valueText(first.value, /^odds\([^]*\)$/.test(formula) && Number(first.value) <= 1) + remark;
  if (typeof first.value === "boolean")
    return chanceText(outcomes.find(({ value }) => value === true)?.probability ?? 0) + remark;
  if (typeof mean === "number") return `${numberText(mean)} on average${remark}`;
  return outcomes.map(({ value, probability }) => `${valueText(value)} ${chanceText(probability)}`).join(", ");
}

function FormulaRow({ built, before, after, formula }: Props & { formula: string }) {
  const asked = { command: "odds", ...(built.sheet && built.subject), formula } as const;
  const answers = [useAnswer<"odds">({ ...asked, ...before }), useAnswer<"odds">({ ...asked, ...after })] as const;
  const [old, now] = answers.map(({ busy, reply }) =>
    busy ? "…" : reply?.outcomes?.length ? figureOf(formula, reply) : "fails",
  );
  return (
    <li class="stack tight">
      <code>{formula}</code>
      <span>
        <span class="muted">{old} →</span> <strong>{now}</strong>
      </span>
      <Status answer={answers.find(({ busy, reply }) => busy || !reply?.ok) ?? answers[0]} />
    </li>
  );
}

export function OwnFormulas(props: Props) {
  const { formulas = [] } = work.value.compare;
  return (
    <Card title="Your formulas" class="numbers">
      {formulas.length > 0 && (
        <ul class="findings" aria-label="Before and after">
          {formulas.map((formula, index) => (
            <FormulaRow key={index} {...props} formula={formula} />
          ))}
        </ul>
      )}
      <Tags
        label="Formulas"
        items={formulas}
        placeholder="Or type a formula"
        groups={formulaChoices(props.built)}
        onChange={(changed) => setPart("compare", { formulas: changed })}
      />
      <p class="hint">
        Each is worked out under both versions. <code>self</code> is your character.
      </p>
    </Card>
  );
}
