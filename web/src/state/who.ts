// Writes a character in the rules language.
import type { Tools } from "statwright";
import { named } from "./catalogue";
import type { Character, Texts, Worn } from "./work";

export function literal(value: Tools.Value | undefined): string {
  if (value === null || value === undefined) return "none";
  if (Array.isArray(value)) return `[${value.join(", ")}]`;
  return String(typeof value === "object" ? value.low : value);
}

export const argumentsText = (args: Texts) =>
  Object.entries(args)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

export const callText = (name: string, args: Texts) =>
  Object.keys(args).length > 0 ? `${name}(${argumentsText(args)})` : name;

export const wornText = ({ name, args }: Worn) => callText(name, args);

/** Splits at the commas that are outside brackets. */
export function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number("([{".includes(character)) - Number(")]}".includes(character));
    items.push(character === "," && depth === 0 ? "" : `${items.pop() ?? ""}${character}`);
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

export const wornOf = (call: Tools.EffectCall): Worn => ({ name: call.name, args: call.arguments });

export const without = <T>(record: Record<string, T>, name: string): Record<string, T> =>
  Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));

export interface Who {
  who: string;
  do: string[];
  without?: string[];
}

/**
 * `with` cannot name a giver, so effects from the first that needs one are applied by statements, in the same order. A
 * saved entity exists already, so all is done to it by statements.
 */
export function whoOf(catalogue: Tools.Catalogue, character: Character): Who {
  const { base, saved, inputs, world, effects } = character;
  const giverOf = ({ name }: Worn) => named(catalogue.effects, name)?.source;
  const firstGiven = saved ? 0 : effects.findIndex(giverOf);
  const worn = firstGiven < 0 ? effects : effects.slice(0, firstGiven);
  const applied = effects.slice(worn.length).flatMap((effect, index) => {
    const apply = `apply ${wornText(effect)} to self`;
    const giver = giverOf(effect);
    return giver ? [`let giver_${index} = ${giver}()`, `${apply} by giver_${index}`] : [apply];
  });
  const assigned = (owner: string, values: Texts) =>
    Object.entries(values).map(([name, value]) => `${owner}.${name} = ${value}`);
  if (saved) return { who: base, do: [...assigned("world", world), ...assigned("self", inputs), ...applied] };
  return {
    who: `${base}(${argumentsText(inputs)})${worn.length > 0 ? ` with [${worn.map(wornText).join(", ")}]` : ""}`,
    do: [...assigned("world", world), ...applied],
    without: character.without,
  };
}
