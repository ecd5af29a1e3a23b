import { computed } from "@preact/signals";
import type { Tools } from "statwright";
import { rules } from "../state/rules";

export const minus = "\u2212";

const twoDecimals = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const fiveDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });

export function numberText(number: number, percent = false): string {
  const shown = percent ? number * 100 : number;
  if (Math.abs(shown) < 1e-9) return percent ? "0%" : "0";
  return (Math.abs(shown) < 1 ? threeDigits : twoDecimals).format(shown).replace("-", minus) + (percent ? "%" : "");
}

/** For a factor, where 1.125 must not become 1.13. */
export const factorText = (number: number) => fiveDigits.format(number).replace("-", minus);

export const signedText = (number: number, percent = false) => (number > 0 ? "+" : "") + numberText(number, percent);

/** Never rounds what is possible to 0%, or what is uncertain to 100%. */
export function chanceText(chance: number): string {
  if (chance > 0 && chance < 0.00005) return "< 0.01%";
  if (chance > 0.99995 && chance < 1 - 1e-11) return "> 99.99%";
  return `${twoDecimals.format(chance * 100)}%`;
}

export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Of the names that a value can be. One with two different labels has neither. */
const labels = computed(() => {
  const { enums = [], effects = [] } = rules.value?.catalogue ?? {};
  const known = new Map<string, string>();
  for (const { name, label } of [...enums.flatMap(({ members }) => members), ...effects])
    known.set(name, known.has(name) && known.get(name) !== label ? words(name) : label);
  return known;
});

export const nameText = (name: string) => labels.value.get(name) ?? words(name);

export const isRange = (value: Tools.Value | undefined): value is Tools.Range =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function rangeOf(value: Tools.Value | undefined): Tools.Range | undefined {
  if (typeof value === "number") return { low: value, high: value };
  return isRange(value) ? value : undefined;
}

export function valueText(value: Tools.Value | undefined, percent = false): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "number") return numberText(value, percent);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return nameText(value);
  if (Array.isArray(value)) return value.map(nameText).join(", ") || "none";
  const [low, high] = [numberText(value.low, percent), numberText(value.high, percent)];
  return low === high ? low : `${low} to ${high}`;
}

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${numberText(count)} ${count === 1 ? one : many}`;

export function durationText(time: number, clock: Tools.Catalogue["clock"]): string {
  if (clock === "turns") return counted(time, "turn");
  const parts = [
    [Math.floor(time / 3600), "h"],
    [Math.floor(time / 60) % 60, "min"],
    [time % 60, "s"],
  ] as const;
  return parts.flatMap(([count, unit]) => (count > 0 ? `${numberText(count)} ${unit}` : [])).join(" ") || "0 s";
}

const lists = new Intl.ListFormat("en-GB");

export const listText = (items: string[]) => lists.format(items);
