import { dequal } from "dequal/lite";
import type { Tools } from "statwright";
import { attempt, type Built } from "../../state/built";
import { named } from "../../state/catalogue";
import { project } from "../../state/projects";
import { takenApart } from "../../state/take-apart";
import { setPart } from "../../state/undo";

const essence = ({ stats, effects }: Tools.Sheet) => ({ stats, effects });

/**
 * A preset that comes with effects is taken apart, so that each of them can be changed or taken off. It stays whole if
 * its parts would give other numbers, as when some are not shown.
 */
export async function startFrom(built: Built, base: string): Promise<void> {
  const preset = named(built.catalogue.presets, base);
  const whole = { base, inputs: {}, effects: [], saved: named(built.roster?.entities ?? [], base) ? true : undefined };
  const { sheet } = preset?.effects.length ? await attempt(built, { ...built.character, ...whole }) : {};
  const parts = sheet && { ...whole, ...takenApart(built.catalogue, sheet, preset?.effects) };
  const rebuilt = parts && (await attempt(built, { ...built.character, ...parts })).sheet;
  const isFaithful = rebuilt && dequal(essence(rebuilt), essence(sheet));
  if (built.project === project.value) setPart("character", isFaithful ? parts : whole);
}
