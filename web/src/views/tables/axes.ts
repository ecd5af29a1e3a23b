import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import {
  effectsFor,
  effectsOf,
  entityKinds,
  isKind,
  isNumeric,
  membersOf,
  named,
  plainMembers,
} from "../../state/catalogue";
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

/** Its own range, or else one that takes in what it usually is, and all the values that it is `given`. */
function rangeText({ min, max, type, percent, default: usual }: Tools.Member, given: number[]): string {
  const start = Number(usual) || 0;
  let low = min ?? given.reduce((a, b) => Math.min(a, b), Math.min(0, 2 * start));
  const top = given.reduce((a, b) => Math.max(a, b), 2 * start);
  const isTold = top > low && type === "number" && (given.length > 0 || top < 2);
  let high = max ?? (percent ? Math.max(1, top) : isTold ? top : Math.max(low + 10, top));
  const rough = (high - low) / mostSteps;
  const step = type === "int" && rough <= 2 ? 1 : Number(`1e${Math.ceil(Math.log10(rough || 1))}`);
  const rounded = (steps: number) => Number((steps * step).toPrecision(12));
  low = min ?? rounded(Math.floor(low / step + 1e-9));
  high = max ?? rounded(low / step + Math.ceil((high - low) / step - 1e-9));
  return `${low}..${high}${step === 1 ? "" : ` step ${step}`}`;
}

const itemOf = ({ name, label }: Tools.Named): Choice => ({ label, text: name });

function inputChoices({ catalogue, character }: Built, kind: string, prefix: string): AxisChoice[] {
  const chosen = prefix ? character.world : character.inputs;
  const givenTo = (input: Tools.Member) => {
    const presets = catalogue.presets.filter((preset) => isKind(catalogue, preset.kind, input.kind));
    return [chosen, ...presets.map(({ inputs }) => inputs)]
      .map((values) => Number(values[input.name]))
      .filter(Number.isFinite);
  };
  // One with a range, such as a level, is the likeliest to be meant for sweeping.
  const aptness = (input: Tools.Member) => Number(isNumeric(input)) + Number(typeof input.max === "number");
  const inputs = plainMembers(catalogue, kind).filter(({ form }) => form === "input");
  return inputs
    .toSorted((a, b) => aptness(b) - aptness(a))
    .flatMap((input): AxisChoice[] => {
      const { label, type } = input;
      const text = prefix + input.name;
      if (isNumeric(input)) return [{ label, text: `${text}=${rangeText(input, givenTo(input))}` }];
      if (type === "dice") return [{ label, text: `${text}=[1d4, 1d6, 1d8, 2d6]` }];
      if (type === "bool") return [{ label, text }];
      const isChoice = type === "enum" || type === "effect_value";
      return isChoice ? [{ label, text, lead: `${text}=`, items: choicesOf(catalogue, input).map(itemOf) }] : [];
    });
}

/** `variable` is the name that an axis of presets gives to each of them. */
export function axisChoices(built: Built, variable: string): Groups<AxisChoice> {
  const { catalogue, kind } = built;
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
    ["Your character's inputs", inputChoices(built, kind, "")],
    ["The world's inputs", inputChoices(built, "world", "world.")],
    ["Wearing each of", [...families, ...worn("Any effects")]],
    [`Against each of, as "${variable}"`, presets],
  ];
}

/** The first input, unless no stat could follow it, as in a game that is only sheets. Its presets then tell more. */
export function usualAxis({ catalogue, kind }: Built, groups: Groups<AxisChoice>): string {
  const choices = groups.flatMap(([, group]) => group);
  const hasStats = membersOf(catalogue, kind).some(({ form }) => form === "stat" || form === "roll");
  const presets = groups.at(-1)?.[1].find(({ text }) => text.endsWith(`=${kind}`));
  return ((hasStats ? undefined : presets) ?? choices[0])?.text ?? "";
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
