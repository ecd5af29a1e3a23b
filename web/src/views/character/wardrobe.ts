// The effects as they are chosen just now, which may be ahead of the character that was last built.
import type { Built } from "../../state/built";
import { work } from "../../state/projects";
import { setPart } from "../../state/undo";
import type { Worn } from "../../state/work";
import { wearing, wornBy } from "../../state/worn";

function chosen(built: Built) {
  const { character } = work.value;
  return { ...character, base: character.base || built.character.base };
}

export const chosenEffects = (built: Built) => wornBy(built.catalogue, chosen(built));

export function chooseEffects(built: Built, worn: Worn[]): void {
  const { effects, without } = wearing(built.catalogue, chosen(built), worn);
  setPart("character", { effects, without });
}
