// Draws battles. Even draws would seldom let two bonuses meet, and it is where they meet that order and rounding show.
import { type Move, type StatsTable, toID } from "@smogon/calc";
import type { AbilityName, ItemName } from "@smogon/calc/dist/data/interface.js";
import { getWeight } from "@smogon/calc/dist/mechanics/util.js";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { type Battle, type Fighter, judge, pokemonOf, statuses } from "./battle.js";
import { generation, moves, nameOf, strikesOf, types } from "./game.js";

export interface Choices {
  abilities: AbilityName[];
  items: ItemName[];
  /** Every word of the rules. A move or species that they name has a rule of its own, and is drawn more often. */
  words: Set<string>;
}

const slots = ["item", "ability"] as const;
type Slot = (typeof slots)[number];

const everySpecies = [...generation.species].map(({ name }) => name);
const signatureMoves: Record<string, string> = {
  "Aura Wheel": "Morpeko",
  "Ivy Cudgel": "Ogerpon",
  "Raging Bull": "Tauros",
  "Tera Starstorm": "Terapagos",
};
const natures = [...generation.natures].map(({ name }) => name);

/**
 * The calculator divides kilograms in floats. So it finds 0.3 to be less than three times 0.1, and it divides by
 * Eternamax's weight of 0. It is no judge of such a case.
 */
function misjudgesWeights(battle: Battle): boolean {
  if (!["Heat Crash", "Heavy Slam"].includes(battle.move)) return false;
  const { attacker, defender, rawDesc } = judge(battle);
  const user = getWeight(attacker, rawDesc, "attacker");
  const target = getWeight(defender, rawDesc, "defender");
  return target === 0 || Math.floor(user / target) !== Math.floor(Math.round(10 * user) / Math.round(10 * target));
}

export function drawBattles(seed: number, count: number, { abilities, items, words }: Choices): Battle[] {
  const generator = mersenne(seed);
  const between = (low: number, high: number) => uniformInt(generator, low, high);
  const chance = (percent: number) => between(1, 100) <= percent;
  const oneOf = <T>(all: readonly T[]) => all[between(0, all.length - 1)] as T;
  const maybe = <T>(percent: number, all: readonly T[]) => (chance(percent) ? oneOf(all) : undefined);
  const table = (draw: () => number): StatsTable => ({
    hp: draw(),
    atk: draw(),
    def: draw(),
    spa: draw(),
    spd: draw(),
    spe: draw(),
  });
  const namedMoves = moves.filter(({ name }) => words.has(nameOf(name)));
  const namedSpecies = everySpecies.filter((name) =>
    [name, generation.species.get(toID(name))?.baseSpecies].some((label) => label && words.has(nameOf(label))),
  );

  function drawFighter(move: Move): Fighter {
    const owner = signatureMoves[move.name];
    const likely = owner ? everySpecies.filter((name) => name.startsWith(owner)) : namedSpecies;
    const fighter: Fighter = {
      species: oneOf(chance(owner ? 70 : 15) ? likely : everySpecies),
      level: oneOf([50, 100, between(1, 100), between(1, 100), between(1, 5)]),
      nature: oneOf(natures),
      ivs: table(() => oneOf([31, between(0, 31)])),
      evs: table(() => oneOf([0, 252, between(0, 252)])),
      boosts: { ...table(() => (chance(30) ? between(-6, 6) : 0)), hp: 0 },
      status: maybe(40, Object.keys(statuses) as (keyof typeof statuses)[]),
      teraType: maybe(35, [oneOf(types), oneOf(types), "Stellar", move.type === "???" ? "Normal" : move.type] as const),
      ability: maybe(95, abilities),
      item: maybe(90, items),
      lit: chance(70),
      alliesFainted: between(0, 5),
    };
    const most = pokemonOf(fighter).maxHP();
    const threshold = Math.floor(most / oneOf([2, 3])) + between(0, 1);
    fighter.originalCurHP = maybe(50, [between(1, most), Math.max(1, threshold)]);
    return fighter;
  }

  function drawBattle(): Battle {
    const move = oneOf(chance(40) ? namedMoves : moves);
    return {
      user: drawFighter(move),
      target: drawFighter(move),
      move: move.name,
      use: {
        hits: between(...strikesOf(move)),
        isCrit: chance(20),
        isStellarFirstUse: chance(60),
        timesUsedWithMetronome: between(0, 5),
      },
      field: {
        weather: maybe(65, ["Sun", "Rain", "Sand", "Snow"] as const),
        terrain: maybe(65, ["Electric", "Grassy", "Misty", "Psychic"] as const),
        isGravity: chance(10),
      },
      screens: { isReflect: chance(25), isLightScreen: chance(25), isAuroraVeil: chance(12) },
    };
  }

  const outcome = (battle: Battle) => String(judge(battle).damage);
  const drawGift = (slot: Slot) => (slot === "item" ? { item: oneOf(items) } : { ability: oneOf(abilities) });

  /** Picks one ability or item, and looks for a battle in which it changes the damage. */
  function drawAroundOne(): Battle {
    const slot = oneOf(slots);
    const gift = drawGift(slot);
    for (let attempt = 1; ; attempt++) {
      const battle = drawBattle();
      const fighter = oneOf([battle.user, battle.target]);
      fighter[slot] = undefined;
      const before = outcome(battle);
      Object.assign(fighter, gift);
      if (attempt === 150 || outcome(battle) !== before) return battle;
    }
  }

  /** Draws each ability and item again, a few times at most, until it is one that changes the damage. */
  function drawWithMany(): Battle {
    const battle = drawBattle();
    const fighters = [battle.target, battle.user];
    for (const fighter of fighters) fighter.ability = fighter.item = undefined;
    for (const fighter of fighters) {
      for (const slot of slots) {
        const before = outcome(battle);
        for (let attempts = between(5, 25); attempts > 0; attempts--) {
          Object.assign(fighter, drawGift(slot));
          // An immunity would hide all else.
          if (![before, "0"].includes(outcome(battle))) break;
        }
      }
    }
    return battle;
  }

  const battles: Battle[] = [];
  while (battles.length < count) {
    const battle = oneOf([drawBattle, drawAroundOne, drawAroundOne, drawWithMany, drawWithMany])();
    if (!misjudgesWeights(battle)) battles.push(battle);
  }
  return battles;
}
