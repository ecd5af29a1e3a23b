// A character's effects as one list: those of its preset, which follow the rules, and then its own.
import type { Tools } from "statwright";
import { named } from "./catalogue";
import { wornOf } from "./who";
import { alike, type Character, type Worn } from "./work";

/** The views tell effects apart by identity. */
const brought = new WeakMap<Tools.Preset, Worn[]>();

export const presetOf = (catalogue: Tools.Catalogue, { base, saved }: Character) =>
  saved ? undefined : named(catalogue.presets, base);

export function broughtBy(catalogue: Tools.Catalogue, character: Character): Worn[] {
  const preset = presetOf(catalogue, character);
  if (preset && !brought.has(preset)) brought.set(preset, preset.calls.map(wornOf));
  return (preset && brought.get(preset)) ?? [];
}

export const wornBy = (catalogue: Tools.Catalogue, character: Character) => [
  ...broughtBy(catalogue, character).filter(({ name }) => !character.without?.includes(name)),
  ...character.effects,
];

/** The character with just these effects. Those that its preset brings as they are, and in their place, stay the preset's. */
export function wearing(catalogue: Tools.Catalogue, character: Character, worn: Worn[]): Character {
  const without: string[] = [];
  for (;;) {
    const kept = broughtBy(catalogue, character).filter(({ name }) => !without.includes(name));
    const changed = kept.find((each, at) => !alike(each, worn[at]));
    if (!changed)
      return { ...character, without: without.length > 0 ? without : undefined, effects: worn.slice(kept.length) };
    without.push(changed.name);
  }
}
