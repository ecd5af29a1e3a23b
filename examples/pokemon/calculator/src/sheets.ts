// Writes the sheets into the folder that is given.
import { Dex } from "@pkmn/dex";
import { type Move, toID } from "@smogon/calc";
import { getBerryResistType, getItemBoostType } from "@smogon/calc/dist/items.js";
import { stringify } from "csv-stringify/sync";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { attributes, generation, moves, strikesOf, types } from "./game.js";

type Row = Record<string, string | number | undefined>;

function write(file: string, rows: Row[]) {
  writeFileSync(join(process.argv[2] ?? ".", file), stringify(rows, { header: true }));
}

function byName<T extends { name: string }>(all: Iterable<T>): T[] {
  return [...all].sort((a, b) => (toID(a.name) < toID(b.name) ? -1 : 1));
}

function moveRow(move: Move): Row {
  // The calculator knows nothing of luck, so accuracy and the critical stage come from the simulator's data.
  const { accuracy, critRatio = 1, exists } = Dex.forGen(9).moves.get(move.name);
  if (!exists) throw new Error(`@pkmn/dex has no accuracy for ${move.name}`);
  const flags = {
    ...move.flags,
    side_effect: Boolean(move.secondaries),
    recoil: Boolean(move.recoil) || move.hasCrashDamage,
    always_critical: move.isCrit,
    hits_defense: move.overrideDefensiveStat === "def",
    ignores_stages: move.ignoreDefensive,
    each_may_miss: move.multiaccuracy,
  };
  const [fewest, most] = strikesOf(move);
  return {
    name: move.name,
    type: move.type === "???" ? "Typeless" : move.type,
    physical: move.category === "Physical" ? "yes" : "no",
    power: move.bp,
    accuracy: `${accuracy === true ? 100 : accuracy}%`,
    priority: move.priority,
    critical_stage: critRatio - 1,
    fewest_strikes: fewest,
    most_strikes: most,
    flags: Object.entries(flags)
      .flatMap(([flag, has]) => (has ? [flag] : []))
      .join(", "),
  };
}

write("moves.csv", byName(moves).map(moveRow));

write(
  "species.csv",
  byName(generation.species).map((species) => ({
    name: species.name,
    first_type: species.types[0],
    last_type: species.types.at(-1),
    types: species.types.join(", "),
    ...Object.fromEntries(Object.entries(attributes).map(([id, name]) => [name, species.baseStats[id as "hp"]])),
    weight: species.weightkg,
    evolves: species.nfe ? "yes" : "no",
    form_of: generation.species.get(toID(species.baseSpecies ?? ""))?.name ?? species.name,
  })),
);

write(
  "natures.csv",
  byName(generation.natures).map(({ name, plus, minus }) =>
    plus && minus && plus !== minus ? { name, raises: attributes[plus], lowers: attributes[minus] } : { name },
  ),
);

const charted = types.filter((type) => type !== "Stellar");
write(
  "chart.csv",
  charted.map((attack) => {
    const factors = generation.types.get(toID(attack))?.effectiveness;
    return { attack, ...Object.fromEntries(charted.map((defender) => [defender, factors?.[defender]])) };
  }),
);

const items = byName(generation.items);
const boosters = items.map(({ name }) => ({ name, of: getItemBoostType(name) })).filter(({ of }) => of);
write(
  "plates.csv",
  boosters.filter(({ name }) => name.endsWith(" Plate")),
);
write(
  "type_boosters.csv",
  boosters.filter(({ name }) => !name.endsWith(" Plate")),
);
write(
  "berries.csv",
  items.map(({ name }) => ({ name, against: getBerryResistType(name) })).filter(({ against }) => against),
);
