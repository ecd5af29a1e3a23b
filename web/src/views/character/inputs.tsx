import { useState } from "preact/hooks";
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { membersOf, named } from "../../state/catalogue";
import { cellName, indexOf } from "../../state/cells";
import { work } from "../../state/projects";
import { change, setPart } from "../../state/undo";
import { literal, without } from "../../state/who";
import { at, type Texts } from "../../state/work";
import { presetOf } from "../../state/worn";
import { Arguments, Control, EntityOptions, firstIndex } from "../../ui/controls";
import { nameText } from "../../ui/format";
import { Card, Message } from "../../ui/parts";
import { savedLabel } from "./labels";

interface GroupProps {
  built: Built;
  title?: string;
  part: "inputs" | "world";
  members: Tools.Member[];
}

type FieldProps = Pick<GroupProps, "built" | "part"> & { member: Tools.Member };

/** Where nothing is chosen, a control shows what the character has: a preset's value, or a pool's starting amount. */
function asItIs(member: Tools.Member, now: Tools.SheetMember["others"]): Tools.Member {
  if (!now) return member;
  const bounds = member.form === "pool" && { min: now.min, max: now.max };
  return { ...member, ...bounds, default: now.base ?? now.value };
}

/** A sheet has only the kind at a link's far end, so the preset's own words come first. */
function linkAsItIs(built: Built, member: Tools.Member, now?: Tools.SheetMember): Tools.Member {
  const given = presetOf(built.catalogue, built.character)?.links ?? {};
  if (Object.hasOwn(given, member.name)) return { ...member, default: given[member.name] };
  const isOwn = !Object.hasOwn(built.character.inputs, member.name) && now?.value && now.items?.length !== 0;
  return isOwn ? { ...member, default: now.items ?? now.text } : member;
}

function Field({ built, part, member }: FieldProps) {
  const values = work.value.character[part];
  const set = (value?: string) =>
    setPart("character", {
      [part]: value === undefined ? without(values, member.name) : { ...values, [member.name]: value },
    });
  const why = built.leftOut.get(part === "world" ? `world.${member.name}` : member.name);
  return (
    <div>
      <Control
        catalogue={built.catalogue}
        of={member}
        value={at(values, member.name)}
        // A new entity's full pool is left to follow its top.
        onChange={(value) =>
          set(member.form === "pool" && !built.character.saved && value === literal(member.max) ? undefined : value)
        }
      />
      {why && <Message tone="loss">Not used: {why}</Message>}
    </div>
  );
}

/** A control for each cell that the sheet shows or that was set. Any other is picked by its index. */
function Cells({ built, part, member, now }: FieldProps & { now?: Tools.SheetMember }) {
  const [picked, pick] = useState<Texts>({});
  const index = { ...firstIndex(built.catalogue, member), ...picked };
  const shown = now?.cells ?? [];
  const set = Object.keys(work.value.character[part]).filter((name) => name.startsWith(`${member.name}(`));
  const hasMore = shown.length < member.cell_count;
  const names = new Set([...(hasMore ? [cellName(member, index)] : []), ...shown.map(({ name }) => name), ...set]);
  return (
    <>
      {hasMore && (
        <Arguments
          catalogue={built.catalogue}
          parameters={member.context.map((each) => ({ ...each, label: `${member.label}: ${each.label}` }))}
          args={index}
          onChange={pick}
        />
      )}
      {[...names].map((name) => {
        const cell = named(shown, name);
        const label =
          cell?.label ?? `${member.label} (${Object.values(indexOf(member, name)).map(nameText).join(", ")})`;
        return (
          <Field key={name} {...{ built, part }} member={{ ...asItIs(member, cell ?? now?.others), name, label }} />
        );
      })}
    </>
  );
}

function Group({ built, title, part, members }: GroupProps) {
  if (members.length === 0) return null;
  return (
    <div class="stack tight">
      {title && <h3>{title}</h3>}
      {members.map((member) => {
        const now = named((part === "inputs" ? built.sheet : built.savedWorld)?.members ?? [], member.name);
        return member.cell_count > 0 ? (
          <Cells key={member.name} {...{ built, part, member, now }} />
        ) : (
          <Field
            key={member.name}
            {...{ built, part }}
            member={member.form === "link" ? linkAsItIs(built, member, now) : asItIs(member, now)}
          />
        );
      })}
    </div>
  );
}

export function Inputs({ built }: { built: Built }) {
  const { catalogue, character, copy } = built;
  // A list that follows a link is set from the other end.
  const members = membersOf(catalogue, built.kind).filter(({ by }) => !by);
  const slidersFirst = (list: Tools.Member[]) =>
    list.toSorted((a, b) => Number(a.type === "bool") - Number(b.type === "bool"));
  const ofForm = (list: Tools.Member[], ...forms: Tools.Form[]) =>
    slidersFirst(list.filter(({ form }) => forms.includes(form)));
  const startFrom = (base: string) => {
    const saved = named(built.roster?.entities ?? [], base) ? true : undefined;
    setPart("character", { base, saved, inputs: {}, without: undefined, effects: [] });
  };
  return (
    <Card title="Character" class="inputs">
      <select
        aria-label="Start from"
        value={character.base}
        onChange={({ currentTarget }) => startFrom(currentTarget.value)}
      >
        {built.roster && (
          <optgroup label={`In ${built.save?.name ?? ""}`}>
            {built.roster.entities.map((entity) => (
              <option key={entity.name} value={entity.name}>
                {savedLabel(entity)}
              </option>
            ))}
          </optgroup>
        )}
        <EntityOptions catalogue={catalogue} kind="entity" />
      </select>
      {copy && (
        <p class="hint">
          As it was saved. What you change asks “what if”, and the file stays as it is.{" "}
          <button class="link" onClick={() => change({ character: copy.character })}>
            Make a copy whose effects can be taken off
          </button>
        </p>
      )}
      <Group built={built} part="inputs" members={ofForm(members, "input", "link")} />
      <Group built={built} part="inputs" title="Starts with" members={ofForm(members, "pool")} />
      <Group built={built} part="world" title="World" members={ofForm(membersOf(catalogue, "world"), "input")} />
    </Card>
  );
}
