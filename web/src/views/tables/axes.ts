import type { Tools } from "statwright";
import type { Built } from "../../state/built";
import { effectsFor, entityKinds, isKind, isNumeric, membersOf, named } from "../../state/catalogue";
import type { Other } from "../../state/navigate";
import { whoOf, wornOf } from "../../state/who";
import type { Character } from "../../state/work";

export interface AxisChoice {
  label: string;
  /** As `--over` takes it. */
  text: string;
}

/** The name that an axis of presets gives to each of them. */
const other = "foe";

const sweepable: Tools.Typed["type"][] = ["number", "int", "bool", "enum"];

/** A longer range is gone through in round steps. */
const mostSteps = 50;

function rangeText(member: Tools.Member): string {
  const low = member.min ?? 0;
  const high = member.max ?? Math.max(low + 10, 2 * Number(member.default));
  const rough = (high - low) / mostSteps;
  const step = member.type === "int" && rough <= 1 ? 1 : 10 ** Math.ceil(Math.log10(rough || 1));
  return `${low}..${high}${step === 1 ? "" : ` step ${step}`}`;
}

export function axisChoices({ catalogue, kind }: Built): [string, AxisChoice[]][] {
  const inputs = (owner: string, prefix: string) =>
    membersOf(catalogue, owner)
      .filter((member) => member.form === "input" && member.cell_count === 0 && sweepable.includes(member.type))
      .toSorted((a, b) => Number(isNumeric(b)) - Number(isNumeric(a)))
      .map((each) => ({
        label: each.label,
        text: prefix + each.name + (isNumeric(each) ? `=${rangeText(each)}` : ""),
      }));
  const families = effectsFor(catalogue, kind).filter((effect) => effect.abstract);
  const kinds = entityKinds(catalogue).filter(({ name }) =>
    catalogue.presets.some((each) => isKind(catalogue, each.kind, name)),
  );
  const groups: [string, AxisChoice[]][] = [
    ["Your character's inputs", inputs(kind, "")],
    ["The world's inputs", inputs("world", "world.")],
    ["Wearing each of", families.map(({ name, label }) => ({ label, text: name }))],
    [`Each ready-made one, as "${other}"`, kinds.map(({ name, label }) => ({ label, text: `${other}=${name}` }))],
  ];
  return groups.filter(([, choices]) => choices.length > 0);
}

export const axisName = (text: string) => text.replace(/=.*/s, "").trim();

/** To try each weapon, the character first puts down its own. */
export function characterFor({ catalogue, character }: Built, over: string[]): Character {
  const swept = over.map((text) => text.replace(/^[\w\s]*=|\(.*/gs, "").trim());
  const isSwept = (name: string) => named(catalogue.effects, name)?.families.some((family) => swept.includes(family));
  return { ...character, effects: character.effects.filter(({ name }) => !isSwept(name)) };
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
    } else if (!name.startsWith("world.") && named(membersOf(catalogue, kind), bare)) character.inputs[bare] = text;
    else if (named(membersOf(catalogue, "world"), bare)) character.world[bare] = text;
    else bindings.push(name.includes(".") ? `${name} = ${text}` : `let ${name} = ${text}`);
  });
  const who = whoOf(catalogue, character);
  const caption = table.axes.map(({ title }, axis) => `${title}: ${points[axis]?.title ?? ""}`).join(", ");
  return { subject: { who: who.who, do: [...who.do, ...bindings] }, caption };
}
