import { invalid } from "./error.js";
import * as c from "./generated/c.js";
import type { Native } from "./native.js";
import type { Dice } from "./values.js";

export function packDice(native: Native, { terms, bonus }: Dice): number {
  // The engine checks its limits, but would never see a fraction or a third term.
  const numbers = [bonus, ...terms.flatMap(({ count, sides }) => [count, sides])];
  if (terms.length > 2 || numbers.some((number) => number !== (number | 0))) {
    throw invalid("dice have up to two terms and a bonus, all in whole numbers");
  }
  const dice = { count: terms.map(({ count }) => count), sides: terms.map(({ sides }) => sides), bonus };
  return native.scope(() => native.c._sw_pack_dice(native.lend(c.dice, dice)));
}

export function unpackDice(native: Native, packed: number): Dice {
  return native.scope(() => {
    const at = native.allocate(c.dice.size);
    native.c._sw_unpack_dice(packed, at);
    const { count: counts, sides, bonus } = c.dice.read(native, at);
    return { terms: counts.flatMap((count, term) => (count > 0 ? [{ count, sides: sides[term] ?? 0 }] : [])), bonus };
  });
}
