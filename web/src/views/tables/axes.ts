import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { effectsFor, effectsOf, entityKinds, isKind, isNumeric, named, plainMembers } from "../../state/catalogue";
import { memberFor, wholeName } from "../../state/cells";
import type { Other } from "../../state/navigate";
import { callText, splitList, whoOf, wornOf } from "../../state/who";
import type { Character } from "../../state/work";
import { choicesOf, requiredArguments } from "../../ui/controls";
import type { Choice, Groups } from "../../ui/tags";

export interface AxisChoice extends Choice {
  /** What it runs through, if a few of those can be picked. */
  items?: Choice[];
  /** What stands before a list of them. */
  lead?: string;
}

/** A longer range is gone through in round steps. */
const mostSteps = 50;

export function rangeOfInput({ min, max, default: usual }: Tools.Member): [number, number] {
  const low = min ?? 0;
  return [low, max ?? Math.max(low + 10, 2 * Number(usual))];
}

function rangeText(member: Tools.Member): string {
  const [low, high] = rangeOfInput(member);
  const rough = (high - low) / mostSteps;
  const step = member.type === "int" && rough <= 2 ? 1 : 10 ** Math.ceil(Math.log10(rough || 1));
  return `${low}..${high}${step === 1 ? "" : ` step ${step}`}`;
}

const itemOf = ({ name, label }: Tools.Named): Choice => ({ label, text: name });

function inputChoices(catalogue: Tools.Catalogue, kind: string, prefix: string): AxisChoice[] {
  const inputs = plainMembers(catalogue, kind).filter(({ form }) => form === "input");
  return inputs
    .toSorted((a, b) => Number(isNumeric(b)) - Number(isNumeric(a)))
    .flatMap((input): AxisChoice[] => {
      const { label, type } = input;
      const text = prefix + input.name;
      if (isNumeric(input)) return [{ label, text: `${text}=${rangeText(input)}` }];
      if (type === "dice") return [{ label, text: `${text}=[1d4, 1d6, 1d8, 2d6]` }];
      if (type === "bool") return [{ label, text }];
      const isChoice = type === "enum" || type === "effect_value";
      return isChoice ? [{ label, text, lead: `${text}=`, items: choicesOf(catalogue, input).map(itemOf) }] : [];
    });
}

/** `variable` is the name that an axis of presets gives to each of them. */
export function axisChoices({ catalogue, kind }: Built, variable: string): Groups<AxisChoice> {
  const wearable = effectsFor(catalogue, kind);
  const worn = (label: string, family?: string): AxisChoice[] => {
    const members = effectsOf(catalogue, family).filter((each) => wearable.includes(each));
    const items = members.map(({ name, label, parameters }) => ({
      label,
      text: callText(name, requiredArguments(catalogue, parameters)),
    }));
    const isPlain = family && members.every(({ parameters }) => !parameters.some(({ required }) => required));
    const listed = (family ? items : items.slice(0, 1)).map(({ text }) => text);
    const text = isPlain ? family : `[${(family ? listed : ["none", ...listed]).join(", ")}]`;
    return items.length > 0 ? [{ label, text, lead: "", items: [{ label: "None", text: "none" }, ...items] }] : [];
  };
  const presets = entityKinds(catalogue).flatMap(({ name, label }) => {
    const items = catalogue.presets.filter((each) => isKind(catalogue, each.kind, name)).map(itemOf);
    return items.length > 0 ? [{ label, text: `${variable}=${name}`, lead: `${variable}=`, items }] : [];
  });
  const families = wearable.filter(({ abstract }) => abstract).flatMap(({ name, label }) => worn(label, name));
  return [
    ["Your character's inputs", inputChoices(catalogue, kind, "")],
    ["The world's inputs", inputChoices(catalogue, "world", "world.")],
    ["Wearing each of", [...families, ...worn("Any effects")]],
    [`Against each of, as "${variable}"`, presets],
  ];
}

/** What stands before its values, with the `=`. */
export const leadOf = (text: string) => /^\s*[\w.]+(\([^=]*\))?\s*=/.exec(text)?.[0].replace(/\s/g, "") ?? "";

/** The items of an axis that is a list. */
export const listedIn = (text: string) => splitList(/^[^[]*\[(.*)\]\s*$/s.exec(text)?.[1] ?? "");

export function fits(choice: AxisChoice, text: string): boolean {
  if (choice.text === text) return true;
  const listed = listedIn(text).map(wholeName);
  if (!choice.items) return !!leadOf(text) && leadOf(text) === leadOf(choice.text);
  const names = new Set(choice.items.map((item) => wholeName(item.text)));
  return choice.lead === leadOf(text) && listed.length > 0 && listed.every((name) => names.has(name));
}

/** The point of each axis that a row is at. */
export function pointsOf({ axes }: Tools.Table, row: number): Tools.Axis["points"] {
  const stride = (axis: number) => axes.slice(axis + 1).reduce((size, { points }) => size * points.length, 1);
  return axes.flatMap(({ points }, axis) => points[Math.floor(row / stride(axis)) % points.length] ?? []);
}

/** The character as it is in one row, so that a cell can be explained. */
export function whoInRow(built: Built, start: Character, table: Tools.Table, row: number): Other {
  const { catalogue, kind } = built;
  const character = structuredClone(start);
  const bindings: string[] = [];
  const points = pointsOf(table, row);
  table.axes.forEach(({ name, of }, axis) => {
    const text = points[axis]?.text ?? "none";
    const bare = name.replace(/^(self|world)\./, "");
    if (of === "effects") {
      const call = points[axis]?.call;
      if (call) character.effects.push(wornOf(call));
    } else if (!name.startsWith("world.") && memberFor(catalogue, kind, bare)) character.inputs[bare] = text;
    else if (memberFor(catalogue, "world", bare)) character.world[bare] = text;
    else bindings.push(name.includes(".") ? `${name} = ${text}` : `let ${name} = ${text}`);
  });
  const caption = table.axes.map(({ title }, axis) => `${title}: ${points[axis]?.title ?? ""}`).join(", ");
  const who = whoOf(catalogue, character);
  return { subject: { ...who, do: [...who.do, ...bindings] }, caption };
}

/** The name and kind of the entity that an axis gives to the columns, if it gives one. */
export function opponentOf(catalogue: Tools.Catalogue, groups: Groups<AxisChoice>, text: string) {
  const choice = (groups.at(-1)?.[1] ?? [])
    .filter((each) => fits(each, text))
    .sort((a, b) => (a.items?.length ?? 0) - (b.items?.length ?? 0))[0];
  const [name = "", kind] = choice?.text.split("=") ?? [];
  return kind && named(catalogue.kinds, kind) ? { name, kind } : undefined;
}
