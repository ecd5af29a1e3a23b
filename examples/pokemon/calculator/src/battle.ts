// One case: as the calculator takes it, and as the rules do.
import { calculate, Field, Move, Pokemon, type Result, type State, type StatsTable } from "@smogon/calc";
import { attributes, generation, nameOf } from "./game.js";

export interface Fighter {
  species: string;
  level: number;
  nature: State.Pokemon["nature"] & string;
  ivs: StatsTable;
  evs: StatsTable;
  boosts: StatsTable;
  originalCurHP?: number;
  status?: keyof typeof statuses;
  teraType?: State.Pokemon["teraType"];
  ability?: State.Pokemon["ability"];
  item?: State.Pokemon["item"];
  /** Whether Flash Fire, if it has that, has been set off. */
  lit: boolean;
  alliesFainted: number;
}

export interface Battle {
  user: Fighter;
  target: Fighter;
  move: string;
  use: { hits: number; isCrit: boolean; isStellarFirstUse: boolean; timesUsedWithMetronome: number };
  field: { weather?: State.Field["weather"]; terrain?: State.Field["terrain"]; isGravity: boolean };
  screens: { isReflect: boolean; isLightScreen: boolean; isAuroraVeil: boolean };
}

export const statuses = {
  brn: "burned",
  par: "paralyzed",
  psn: "poisoned",
  tox: "poisoned",
  slp: "asleep",
  frz: "frozen",
} as const;

export function pokemonOf(fighter: Fighter): Pokemon {
  // Given no ability, the calculator would take the species' first.
  return new Pokemon(generation, fighter.species, {
    ...fighter,
    ability: fighter.ability ?? "No Ability",
    abilityOn: fighter.ability === "Flash Fire" && fighter.lit,
    boostedStat: "auto",
  });
}

export function judge({ user, target, move, use, field, screens }: Battle): Result {
  const place = new Field({ ...field, defenderSide: screens });
  return calculate(generation, pokemonOf(user), pokemonOf(target), new Move(generation, move, use), place);
}

/** The 16 rolls of each strike. Fixed damage, and a move that does nothing, come as one number. */
export function rollsOf({ damage }: Result): number[][] {
  if (typeof damage === "number") return [Array<number>(16).fill(damage)];
  return Array.isArray(damage[0]) ? (damage as number[][]) : [damage as number[]];
}

function creation(fighter: Fighter, battle: Battle, screens: string[]): string {
  const cells = (input: string, table: StatsTable, usual: number) =>
    Object.entries(attributes).flatMap(([id, name]) => {
      const value = table[id as keyof StatsTable];
      return value === usual ? [] : [`${input}(${name}) = ${value}`];
    });
  const inputs = [
    `species = ${nameOf(fighter.species)}`,
    `level = ${fighter.level}`,
    `nature = ${nameOf(fighter.nature)}`,
    ...cells("genes", fighter.ivs, 31),
    ...cells("effort", fighter.evs, 0),
    ...cells("stage", fighter.boosts, 0),
    fighter.originalCurHP && `hp = ${fighter.originalCurHP}`,
    fighter.status && `status = ${statuses[fighter.status]}`,
    fighter.teraType && `tera = ${nameOf(fighter.teraType)}`,
  ];
  const parameters: Record<string, string> = {
    flash_fire: `(lit = ${String(fighter.lit)})`,
    supreme_overlord: `(fallen = ${fighter.alliesFainted})`,
    metronome: `(repeats = ${battle.use.timesUsedWithMetronome})`,
  };
  const effects = [fighter.ability, fighter.item, ...screens]
    .flatMap((label) => (label ? [nameOf(label)] : []))
    .map((name) => name + (parameters[name] ?? ""));
  return `pokemon(${inputs.filter(Boolean).join(", ")})${effects.length ? ` with [${effects.join(", ")}]` : ""}`;
}

/** Statements that set the battle up, and name its hit `blow`. */
export function statementsOf(battle: Battle): string[] {
  const { user, target, move, use, field, screens } = battle;
  const raised = [
    screens.isReflect ? "Reflect" : "",
    screens.isLightScreen ? "Light Screen" : "",
    screens.isAuroraVeil ? "Aurora Veil" : "",
  ];
  return [
    `world.weather = ${nameOf(field.weather ?? "clear")}`,
    `world.terrain = ${nameOf(field.terrain ?? "plain")}`,
    `world.gravity = ${String(field.isGravity)}`,
    `let user = ${creation(user, battle, [])}`,
    `let target = ${creation(target, battle, raised)}`,
    `let blow = hit(user = user, target = target, move = ${nameOf(move)}, critical = ${String(use.isCrit)}, ` +
      `first_of_type = ${String(use.isStellarFirstUse)})`,
  ];
}
