// A character and its effects in words.
import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { named, plainMembers } from "../../state/catalogue";
import type { Character, Worn } from "../../state/work";
import { wornBy } from "../../state/worn";
import { listText, nameText, words } from "../../ui/format";

export const labelOf = ({ catalogue }: Built, { name }: Worn) => named(catalogue.effects, name)?.label ?? name;

export function argumentsSummary({ catalogue }: Built, { name, args }: Worn): string {
  const said = ([key, value]: [string, string]) => {
    const label = named(named(catalogue.effects, name)?.parameters ?? [], key)?.label ?? words(key);
    return value === "true"
      ? label
      : /^[a-z_]+$/.test(value) && value !== "false"
        ? nameText(value)
        : `${label} ${value}`;
  };
  return Object.entries(args).map(said).join(", ");
}

/** For an input's name, with "world." before the world's. */
export function inputLabel({ catalogue, kind }: Built, key: string): string {
  const name = key.replace(/^world\./, "");
  return named(plainMembers(catalogue, name === key ? kind : "world"), name)?.label ?? words(name);
}

/** For a caption. `swept` are the inputs whose values do not count. */
export function characterText(built: Built, character: Character, swept: string[] = []): string {
  const { base, inputs } = character;
  const title = named([...built.catalogue.presets, ...built.catalogue.kinds], base)?.label ?? base;
  const set = Object.entries(inputs)
    .filter(([name]) => !swept.includes(name))
    .map(([name, value]) => `${inputLabel(built, name)} ${nameText(value)}`);
  const worn = listText(wornBy(built.catalogue, character).map((each) => labelOf(built, each)));
  return `${title}${set.length > 0 ? ` (${set.join(", ")})` : ""}${worn && ` with ${worn}`}.`;
}

export const savedLabel = ({ name, label, user_data: data }: Tools.SavedEntity) =>
  `${label} ${/(\d+)_*$/.exec(name)?.[1] ?? ""}${data === "0" ? "" : ` (user data ${data})`}`;
