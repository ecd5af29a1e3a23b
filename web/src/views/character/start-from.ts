import { dequal } from "dequal/lite";
import type { Tools } from "statwright";
import { attempt, type Built } from "../../state/built";
import { membersOf, named } from "../../state/catalogue";
import { memberFor } from "../../state/cells";
import { replaceCharacter } from "../../state/character";
import { project } from "../../state/projects";
import { literal } from "../../state/who";
import type { Texts } from "../../state/work";

type Values = Record<string, Tools.Value>;

const changed = (declared: (Tools.Parameter | Tools.Member)[], values: Values): Texts =>
  Object.fromEntries(
    declared.flatMap(({ name, type, default: usual }) => {
      const value = literal(values[name]);
      if (value === literal(usual) || value === "none") return [];
      return [[name, type === "text" ? JSON.stringify(value) : value]];
    }),
  );

function takenApart(catalogue: Tools.Catalogue, preset: Tools.Preset, sheet: Tools.Sheet) {
  const stored = Object.fromEntries(sheet.members.map(({ name, base, value }) => [name, base ?? value]));
  const inputs = membersOf(catalogue, preset.kind).filter(({ form }) => form === "input");
  const cells = Object.entries(preset.inputs)
    .filter(([name]) => memberFor(catalogue, preset.kind, name)?.cell_count)
    .map(([name, value]) => [name, literal(value)] as const);
  const borne = sheet.effects.filter(({ given }) => !given);
  const effects = preset.effects.map((name) => {
    const index = borne.findIndex((effect) => effect.name === name);
    const [effect] = index < 0 ? [] : borne.splice(index, 1);
    return { name, args: changed(named(catalogue.effects, name)?.parameters ?? [], effect?.parameters ?? {}) };
  });
  return { base: preset.kind, inputs: { ...changed(inputs, stored), ...Object.fromEntries(cells) }, effects };
}

/**
 * A preset that comes with effects is taken apart, so that each of them can be changed or taken off. It stays whole if
 * its parts would give other numbers, as when some are not shown.
 */
export async function startFrom(built: Built, base: string): Promise<void> {
  const preset = named(built.catalogue.presets, base);
  const whole = { base, inputs: {}, effects: [] };
  const { sheet } = preset?.effects.length ? await attempt(built, { ...built.character, ...whole }) : {};
  const parts = preset && sheet && takenApart(built.catalogue, preset, sheet);
  const rebuilt = parts && (await attempt(built, { ...built.character, ...parts })).sheet;
  if (built.project === project.value) replaceCharacter(rebuilt && dequal(rebuilt.stats, sheet.stats) ? parts : whole);
}
