import { invalid } from "./error.js";
import type { Native } from "./native.js";
import { dice } from "./structs.js";
import type { Dice } from "./values.js";

export function packDice(native: Native, { terms, bonus }: Dice): number {
  // The engine checks its limits, but would never see a fraction or a third term.
  const numbers = [bonus, ...terms.flatMap(({ count, sides }) => [count, sides])];
  if (terms.length > 2 || numbers.some((number) => number !== (number | 0))) {
    throw invalid("dice have up to two terms and a bonus, all in whole numbers");
  }
  return native.scope(() => {
    const at = native.allocate(dice.size);
    terms.forEach(({ count, sides }, index) => {
      native.view.setInt32(at + dice.count + 4 * index, count, true);
      native.view.setInt32(at + dice.sides + 4 * index, sides, true);
    });
    native.view.setInt32(at + dice.bonus, bonus, true);
    return native.call("_sw_pack_dice", at);
  });
}

export function unpackDice(native: Native, packed: number): Dice {
  return native.scope(() => {
    const at = native.allocate(dice.size);
    native.call("_sw_unpack_dice", packed, at);
    const read = (offset: number) => native.view.getInt32(at + offset, true);
    const terms = [0, 4].map((term) => ({ count: read(dice.count + term), sides: read(dice.sides + term) }));
    return { terms: terms.filter(({ count }) => count > 0), bonus: read(dice.bonus) };
  });
}
