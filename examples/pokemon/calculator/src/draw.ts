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

const everySpecies = [...generation.species].map(({ name }) => name);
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
    const fighter: Fighter = {
      species: oneOf(chance(15) ? namedSpecies : everySpecies),
      level: oneOf([50, 100, between(1, 100)]),
      nature: oneOf(natures),
      ivs: table(() => oneOf([31, between(0, 31)])),
      evs: table(() => oneOf([0, 252, between(0, 252)])),
      boosts: { ...table(() => (chance(30) ? between(-6, 6) : 0)), hp: 0 },
      status: maybe(40, Object.keys(statuses) as (keyof typeof statuses)[]),
      teraType: maybe(35, [oneOf(types), oneOf(types), "Stellar", move.type === "???" ? "Normal" : move.type] as const),
      ability: maybe(95, abilities),
      item: maybe(90, items),
      abilityOn: false,
      alliesFainted: between(0, 5),
    };
    const most = pokemonOf(fighter).maxHP();
    const threshold = Math.floor(most / oneOf([2, 3])) + between(0, 1);
    fighter.originalCurHP = maybe(50, [between(1, most), Math.max(1, threshold)]);
    return fighter;
  }

  function drawBattle(): Battle {
    const move = oneOf(chance(40) ? namedMoves : moves);
    const battle: Battle = {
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
    if (chance(75)) sharpen(battle);
    battle.user.abilityOn = battle.user.ability === "Flash Fire" && chance(70);
    return battle;
  }

  /** Redraws each ability and item a few times, until it is one that changes the damage. */
  function sharpen(battle: Battle) {
    const outcome = () => String(judge(battle).damage);
    const redraw = (attempts: number, change: () => void) => {
      const before = outcome();
      for (let attempt = 0; attempt < attempts; attempt++) {
        change();
        const after = outcome();
        // Most immunities are passed over, since they hide all else.
        if (after !== before && (after !== "0" || chance(15))) return;
      }
    };
    for (const fighter of [battle.user, battle.target]) {
      fighter.ability = fighter.item = undefined;
    }
    for (const fighter of [battle.target, battle.user]) {
      redraw(between(1, 25), () => (fighter.item = oneOf(items)));
      redraw(between(1, 25), () => (fighter.ability = oneOf(abilities)));
    }
  }

  const battles: Battle[] = [];
  while (battles.length < count) {
    const battle = drawBattle();
    if (!misjudgesWeights(battle)) battles.push(battle);
  }
  return battles;
}
