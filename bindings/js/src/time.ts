// The engine counts ticks, and a game counts seconds or turns.
import { invalid } from "./error.js";
import * as c from "./generated/c.js";
import type { Native } from "./native.js";

export const fromTicks = (ticks: bigint) => (ticks === c.never ? Infinity : Number(ticks) / Number(c.ticksPerUnit));

export function toTicks(native: Native, time: number): bigint {
  const ticks = native.c._sw_to_ticks(time);
  if (ticks < 0) throw invalid(`${time} is not a length of time that the clock can count`);
  return ticks;
}
