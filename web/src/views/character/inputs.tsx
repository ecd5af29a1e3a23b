import type { Tools } from "statwright";
import { attempt, type Built } from "../../state/built";
import { membersOf, named } from "../../state/catalogue";
import { replaceCharacter, restoreCharacter } from "../../state/character";
import { notifyOfError } from "../../state/notices";
import { project, setPart, work } from "../../state/projects";
import { literal, without } from "../../state/who";
import type { Texts } from "../../state/work";
import { Control, EntityOptions } from "../../ui/controls";
import { Card, Message } from "../../ui/parts";

/** A preset that comes with effects is taken apart, so that each of them can be changed or taken off. */
async function startFrom(built: Built, base: string): Promise<void> {
  const preset = named(built.catalogue.presets, base);
  const bare = { base, inputs: {}, effects: [] };
  const { sheet } = preset?.effects.length ? await attempt(built, { ...built.character, ...bare }) : {};
  if (built.project !== project.value) return;
  if (!preset || !sheet) return replaceCharacter(bare);

  const changed = (declared: { name: string; default?: Tools.Value }[], values: Record<string, Tools.Value>): Texts =>
    Object.fromEntries(
      declared
        .map(({ name, default: usual }) => [name, literal(values[name]), literal(usual)] as const)
        .flatMap(([name, value, usual]) => (value === usual || value === "none" ? [] : [[name, value]])),
    );
  const stored = Object.fromEntries(sheet.members.map(({ name, base, value }) => [name, base ?? value]));
  const borne = [...sheet.effects];
  const effects = preset.effects.map((name) => {
    const index = borne.findIndex((effect) => effect.name === name);
    const [effect] = index < 0 ? [] : borne.splice(index, 1);
    return { name, args: changed(named(built.catalogue.effects, name)?.parameters ?? [], effect?.parameters ?? {}) };
  });
  const inputs = membersOf(built.catalogue, preset.kind).filter(({ form }) => form === "input");
  replaceCharacter({ base: preset.kind, inputs: changed(inputs, stored), effects });
}

interface GroupProps {
  built: Built;
  title?: string;
  part: "inputs" | "world";
  members: Tools.Member[];
}

function Group({ built, title, part, members }: GroupProps) {
  const values = work.value.character[part];
  const change = (name: string, value?: string) =>
    setPart("character", { [part]: value === undefined ? without(values, name) : { ...values, [name]: value } });
  if (members.length === 0) return null;
  return (
    <div class="stack tight">
      {title && <h3>{title}</h3>}
      {members.map((member) => {
        const why = built.leftOut.get(part === "world" ? `world.${member.name}` : member.name);
        return (
          <div key={member.name}>
            <Control
              catalogue={built.catalogue}
              of={member}
              value={Object.hasOwn(values, member.name) ? values[member.name] : undefined}
              // A full pool is left to follow its top.
              onChange={(value) =>
                change(member.name, member.form === "pool" && value === literal(member.max) ? undefined : value)
              }
            />
            {why && <Message tone="loss">Not used: {why}</Message>}
          </div>
        );
      })}
    </div>
  );
}

function UndoButtons() {
  const { undo, redo } = work.value.replaced;
  if (undo.length + redo.length === 0) return null;
  return (
    <>
      <button
        class="button"
        title="Back to the character before"
        disabled={undo.length === 0}
        onClick={() => restoreCharacter("undo")}
      >
        Undo
      </button>
      {redo.length > 0 && (
        <button class="button" onClick={() => restoreCharacter("redo")}>
          Redo
        </button>
      )}
    </>
  );
}

export function Inputs({ built }: { built: Built }) {
  const { catalogue, character, sheet } = built;
  // Where nothing is chosen, a control shows what the character has: a preset's value, or a pool's starting amount.
  const members = membersOf(catalogue, built.kind).map((member): Tools.Member => {
    const now = named(sheet?.members ?? [], member.name);
    if (!now || member.form === "link") return member;
    const bounds = member.form === "pool" && { min: now.min, max: now.max };
    return { ...member, ...bounds, default: now.base ?? now.value };
  });
  const slidersFirst = (list: Tools.Member[]) =>
    list.toSorted((a, b) => Number(a.type === "bool") - Number(b.type === "bool"));
  const ofForm = (list: Tools.Member[], ...forms: Tools.Form[]) =>
    slidersFirst(list.filter(({ form }) => forms.includes(form)));
  return (
    <Card title="Character" class="inputs" actions={<UndoButtons />}>
      <select
        aria-label="Start from"
        value={character.base}
        onChange={({ currentTarget }) => void startFrom(built, currentTarget.value).catch(notifyOfError)}
      >
        <EntityOptions catalogue={catalogue} kind="entity" />
      </select>
      <Group built={built} part="inputs" members={ofForm(members, "input", "link")} />
      <Group built={built} part="inputs" title="Starts with" members={ofForm(members, "pool")} />
      <Group built={built} part="world" title="World" members={ofForm(membersOf(catalogue, "world"), "input")} />
    </Card>
  );
}
