import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { named } from "../../state/catalogue";
import { memberFor, rowsOf, wholeName } from "../../state/cells";
import { explain, explaining } from "../../state/navigate";
import { work } from "../../state/projects";
import { rangeOf, signedText, valueText } from "../../ui/format";

export interface Shift {
  name: string;
  label: string;
  text: string;
  /** What it was, where the change is no one number. */
  was?: string;
  tone: "gain" | "loss" | "";
}

/** The members that differ between two sheets. A rise counts as a gain, unless the rules say that lower is better. */
export function shifts(built: Built, before: Tools.Sheet, after: Tools.Sheet): Shift[] {
  const olds = rowsOf(before);
  return rowsOf(after).flatMap(({ name, label, form, value, text }): Shift[] => {
    const old = named(olds, name) ?? named(olds, wholeName(name));
    if (!old || form === "slot" || JSON.stringify(old.value) === JSON.stringify(value)) return [];
    const [from, to] = [rangeOf(old.value), rangeOf(value)];
    const rise = from && to ? to.low + to.high - from.low - from.high : 0;
    const member = memberFor(built.catalogue, built.kind, name);
    const gain = member?.lower_is_better ? -rise : rise;
    const tone = gain > 0 ? "gain" : gain < 0 ? "loss" : "";
    if (typeof value !== "number" || !from) return [{ name, label, tone, text: `→ ${text}`, was: `was ${old.text}` }];
    return Math.abs(rise) < 1e-9 ? [] : [{ name, label, tone, text: signedText(value - from.low, member?.percent) }];
  });
}

interface Props {
  built: Built;
  sheet: Tools.Sheet;
  /** What the sheet would become. */
  compared?: Tools.Sheet;
  /** What it was. */
  earlier?: Tools.Sheet;
}

/** A longer sheet keeps its noughts folded away. */
const shortSheet = 16;

export function SheetTable({ built, sheet, compared, earlier }: Props) {
  const [showsAll, showAll] = useState(false);
  const changes = compared ? shifts(built, sheet, compared) : earlier ? shifts(built, earlier, sheet) : [];
  const declared = (name: string) => memberFor(built.catalogue, built.kind, name);
  const explained = explaining.value && work.value.explain.stat;

  // An input that nothing can modify would only repeat its control.
  const isModifiable = ({ name }: Tools.SheetMember) =>
    declared(name)?.steps.some(({ layer }) => !layer) ||
    built.catalogue.effects.some(({ modifies }) => modifies.includes(wholeName(name)));
  const all = rowsOf(sheet)
    .filter((member) => member.form !== "slot" && member.form !== "link")
    .filter(
      (member) =>
        member.form !== "input" || member.base !== undefined || named(changes, member.name) || isModifiable(member),
    )
    .toSorted((a, b) => Number(b.form === "input") - Number(a.form === "input"));
  const isNought = ({ name, value, form }: Tools.SheetMember) =>
    (value === 0 || value === false) && form !== "pool" && name !== explained && !named(changes, name);
  const noughts = all.length > shortSheet ? all.filter(isNought) : [];
  const slots = sheet.members.filter(({ form }) => form === "slot");

  return (
    <>
      <ul class="sheet">
        {[...all.filter((member) => !noughts.includes(member)), ...(showsAll ? noughts : [])].map((member) => {
          const change = named(changes, member.name);
          return (
            <li key={member.name}>
              <button
                title={member.error ?? declared(member.name)?.doc}
                aria-current={member.name === explained}
                onClick={() => explain(member.name)}
              >
                <span class="grow">{member.label}</span>
                {change && (
                  <span class={`badge ${change.tone}`}>{compared ? change.text : (change.was ?? change.text)}</span>
                )}
                <strong class={member.error ? "loss" : ""}>
                  {member.error
                    ? "fault"
                    : member.value === null && member.text !== "none"
                      ? "…"
                      : typeof member.value === "boolean" || (Array.isArray(member.value) && !member.items)
                        ? valueText(member.value)
                        : member.text}
                </strong>
              </button>
            </li>
          );
        })}
      </ul>
      {noughts.length > 0 && (
        <button class="link hint" aria-expanded={showsAll} onClick={() => showAll(!showsAll)}>
          {showsAll ? "Hide" : "Show"} {noughts.length} at zero
        </button>
      )}
      {slots.length > 0 && (
        <div class="row wrap">
          {slots.map(({ name, label, used, value }) => (
            <span key={name} class="badge">
              {label} {used} of {valueText(value)}
            </span>
          ))}
        </div>
      )}
    </>
  );
}
