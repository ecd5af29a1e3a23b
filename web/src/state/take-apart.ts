// From a saved entity to inputs and effects that can each be changed.
import type { Tools } from "statwright";
import { membersOf, named } from "./catalogue";
import { rowsOf } from "./cells";
import { literal } from "./who";
import type { Character, Texts, Worn } from "./work";

type Parts = Pick<Character, "base" | "inputs" | "effects">;

const changed = (declared: (Tools.Parameter | Tools.Member)[], values: Record<string, Tools.Value>): Texts =>
  Object.fromEntries(
    declared.flatMap(({ name, type, default: usual }) => {
      const value = literal(values[name]);
      if (value === literal(usual) || value === "none" || type === "entity") return [];
      return [[name, type === "text" ? JSON.stringify(value) : value]];
    }),
  );

function wornLike(catalogue: Tools.Catalogue, { name, parameters, stacks }: Tools.BorneEffect): Worn {
  const args = changed(named(catalogue.effects, name)?.parameters ?? [], parameters);
  return { name, args: stacks > 1 ? { ...args, stacks: String(stacks) } : args };
}

export function takenApart(catalogue: Tools.Catalogue, sheet: Tools.Sheet): Parts {
  const stored = Object.fromEntries(rowsOf(sheet).map(({ name, base, value }) => [name, base ?? value]));
  const inputs = membersOf(catalogue, sheet.kind)
    .filter(({ form }) => form === "input")
    .flatMap((input) => named(sheet.members, input.name)?.cells?.map(({ name }) => ({ ...input, name })) ?? input);
  const effects = sheet.effects.filter(({ given }) => !given).map((effect) => wornLike(catalogue, effect));
  return { base: sheet.kind, inputs: changed(inputs, stored), effects };
}
