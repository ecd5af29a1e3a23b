// The calculator's data for the ninth generation, and what the rules call it.
import { Generations, Move, toID } from "@smogon/calc";

export const generation = Generations.get(9);

export const attributes = {
  hp: "health",
  atk: "attack",
  def: "defense",
  spa: "sp_attack",
  spd: "sp_defense",
  spe: "speed",
} as const;

/** The name that Statwright makes of a sheet's cell: "King's Rock" is `kings_rock`. */
export function nameOf(label: string): string {
  return label
    .normalize("NFD")
    .replace(/['’\p{M}]/gu, "")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .join("_");
}

// The calculator does 0 damage with these, whatever the battle, so it cannot judge them.
const unjudged =
  `Beat Up, Bide, Comeuppance, Counter, Endeavor, Fissure, Guillotine, Horn Drill, Magnitude, Metal Burst,
  Mirror Coat, Present, Psywave, Ruination, Sheer Cold, Spit Up, Super Fang, Trump Card`.split(/,\s+/);

function whyLeftOut(move: Move): string | undefined {
  if (move.isZ || move.isMax) return "Z-Moves and Max Moves, which this generation lacks";
  if (unjudged.includes(move.name)) return "the calculator has no damage for them";
  if (move.named("Fling", "Natural Gift")) return "they need a figure for every item";
  if (move.named("Spectral Thief")) return "it takes the target's stages first";
  return undefined;
}

const damaging = [...generation.moves]
  .map(({ name }) => new Move(generation, name))
  .filter((move) => move.category !== "Status");

export const moves = damaging.filter((move) => !whyLeftOut(move));

/** The names of the damaging moves that the sheet leaves out, by reason. */
export const movesLeftOut = new Map<string, string[]>();
for (const move of damaging) {
  const reason = whyLeftOut(move);
  if (reason) movesLeftOut.set(reason, [...(movesLeftOut.get(reason) ?? []), move.name]);
}

/** The fewest and the most strikes of one use. */
export function strikesOf(move: Move): [number, number] {
  const strikes = [generation.moves.get(toID(move.name))?.multihit ?? 1].flat();
  return [Math.min(...strikes), Math.max(...strikes)];
}

export const types = [...generation.types].map(({ name }) => name).filter((name) => name !== "???");
