import { Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { effectsFor, named } from "../../state/catalogue";
import { notifyOfError } from "../../state/notices";
import type { Worn } from "../../state/work";
import { wornBy } from "../../state/worn";
import { requiredArguments } from "../../ui/controls";
import { listText } from "../../ui/format";
import { Card, IconButton, Message } from "../../ui/parts";
import { labelOf } from "./labels";
import { tryOn, type Preview } from "./preview";
import { shifts } from "./sheet";
import { chooseEffects, chosenEffects } from "./wardrobe";

/** A pack may declare thousands; the rest are found by searching. */
const mostListed = 200;

function wear(built: Built, effect: Worn, replaced?: Worn): void {
  chooseEffects(built, [...chosenEffects(built).filter((each) => each !== replaced), effect]);
}

/** An effect that is on already gets no second row, but its stacks if it gains some. Gives whether it changed a thing. */
function putOn(built: Built, { effect, repeats, refusal }: Preview): boolean {
  if (refusal !== undefined || (repeats && !repeats.gainsStacks)) return false;
  const stacked = repeats && { ...repeats.worn, args: { ...repeats.worn.args, stacks: String(repeats.stacks) } };
  if (!stacked) wear(built, effect);
  else
    chooseEffects(
      built,
      chosenEffects(built).map((each) => (each === repeats.worn ? stacked : each)),
    );
  return true;
}

/** The labels of the effects that the first sheet has more of than the second. */
function endedBetween(before: Tools.Sheet, after: Tools.Sheet): string[] {
  const count = ({ effects }: Tools.Sheet, of: string) => effects.filter(({ name }) => name === of).length;
  const ended = before.effects.filter(({ name }) => count(after, name) < count(before, name));
  return [...new Set(ended.map(({ label }) => label))];
}

function PreviewNote({ built, preview }: { built: Built; preview?: Preview }) {
  if (!preview || !built.sheet)
    return <p class="hint">Point at an effect, or tap its name, to see what it would change.</p>;
  const { effect, replaces, sheet, failure } = preview;
  const changes = sheet ? shifts(built, built.sheet, sheet) : [];
  const isWorn = wornBy(built.catalogue, built.character).includes(effect);
  const gone = replaces ? [labelOf(built, replaces)] : sheet ? endedBetween(built.sheet, sheet) : [];
  return (
    <div class="row wrap">
      <span>
        {isWorn && "Without "}
        <strong>{labelOf(built, effect)}</strong>
        {!isWorn && gone.length > 0 && ` in place of ${listText(gone)}`}
      </span>
      {changes.map(({ name, label, text, tone }) => (
        <span key={name} class={`badge ${tone}`}>
          {label} {text}
        </span>
      ))}
      {changes.length === 0 && (
        <span class={failure ? "loss" : "muted"}>{failure ?? "changes no stat right now."}</span>
      )}
    </div>
  );
}

interface Props {
  built: Built;
  preview?: Preview;
  onPoint: (effect?: Worn) => void;
}

export function EffectPicker({ built, preview, onPoint }: Props) {
  const { catalogue } = built;
  const [query, setQuery] = useState("");
  const [family, setFamily] = useState("");
  const [refused, setRefused] = useState<{ of: Built; preview: Preview }>();

  const familyOf = ({ parents }: Tools.Effect) => named(catalogue.effects, parents[0])?.label ?? "";
  const terms = query.toLowerCase().split(/\s+/);
  const mentions = (...texts: string[]) => terms.every((term) => texts.join(" ").toLowerCase().includes(term));
  const offered = effectsFor(catalogue, built.kind).filter((each) => !each.abstract);
  const families = [...new Set(offered.map(familyOf))].filter(Boolean);
  const found = offered
    .filter((each) => !families.includes(family) || familyOf(each) === family)
    .filter((each) => mentions(each.label, each.name, each.doc, ...each.families, ...each.modifies))
    .sort((a, b) => Number(mentions(b.label)) - Number(mentions(a.label)));

  const fresh = ({ name, parameters }: Tools.Effect) => ({ name, args: requiredArguments(catalogue, parameters) });
  const add = (effect: Tools.Effect) => {
    tryOn(built, fresh(effect)).then((tried) => {
      onPoint();
      setRefused(putOn(built, tried) ? undefined : { of: built, preview: tried });
    }, notifyOfError);
  };
  const point = (effect: Tools.Effect) => {
    if (refused?.preview.effect.name !== effect.name) setRefused(undefined);
    onPoint(fresh(effect));
  };
  const close = () => {
    setRefused(undefined);
    onPoint();
  };
  const refusal = refused?.of === built ? refused.preview : undefined;

  return (
    <Card
      title="Add an effect"
      class="picker"
      actions={
        families.length > 1 && (
          <select
            class="fit"
            aria-label="Family"
            value={family}
            onChange={({ currentTarget }) => setFamily(currentTarget.value)}
          >
            <option value="">All</option>
            {families.map((label) => (
              <option key={label}>{label}</option>
            ))}
          </select>
        )
      }
    >
      <input
        type="search"
        aria-label="Search effects"
        placeholder="Search by name, kind or stat"
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={({ key }) => key === "Enter" && found[0] && add(found[0])}
      />
      <ul class="offers" onPointerLeave={({ pointerType }) => pointerType === "mouse" && onPoint()}>
        {found.slice(0, mostListed).map((effect) => (
          // A finger cannot hover, so its tap previews, and only the button adds.
          <li
            key={effect.name}
            class="row"
            title={effect.doc}
            onPointerEnter={({ pointerType }) => (pointerType === "mouse" ? onPoint(fresh(effect)) : point(effect))}
            onPointerUp={({ pointerType, button, target }) =>
              pointerType === "mouse" && button === 0 && !(target as Element).closest("button") && add(effect)
            }
          >
            <span class="grow">{effect.label}</span>
            <span class="hint">{familyOf(effect)}</span>
            <IconButton
              label={`Add ${effect.label}`}
              onClick={() => add(effect)}
              onFocus={() => onPoint(fresh(effect))}
              onBlur={() => onPoint()}
            >
              <Plus size={15} />
            </IconButton>
          </li>
        ))}
        {found.length === 0 && (
          <li class="empty">{query ? "No effect matches." : "These rules have no effects for it."}</li>
        )}
        {found.length > mostListed && <li class="empty">Search to see {found.length - mostListed} more.</li>}
      </ul>
      <div class={`answer stack tight ${(refusal ?? preview) ? "given" : ""}`}>
        {refusal && (
          <Message tone={refusal.repeats ? "" : "loss"}>
            {refusal.refusal ??
              `${labelOf(built, refusal.effect)} is on already, and a second would only act on the first.`}{" "}
            {refusal.replaces && (
              <button class="link" onClick={() => wear(built, refusal.effect, refusal.replaces)}>
                Take off {labelOf(built, refusal.replaces)} for it
              </button>
            )}
          </Message>
        )}
        <div class={`preview ${preview ? "" : "idle"}`} role="status" aria-label="Preview">
          <PreviewNote built={built} preview={preview} />
        </div>
        <IconButton label="Close the answer" onClick={close}>
          <X size={15} />
        </IconButton>
      </div>
    </Card>
  );
}
