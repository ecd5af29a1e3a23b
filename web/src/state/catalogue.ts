// Look-ups in what a pack declares.
import type { Tools } from "statwright";

export const named = <T extends { name: string }>(items: readonly T[], name: string | null | undefined) =>
  items.find((item) => item.name === name);

export const membersOf = (catalogue: Tools.Catalogue, kind: string) => named(catalogue.kinds, kind)?.members ?? [];

export const kindOf = (catalogue: Tools.Catalogue, base: string) => named(catalogue.presets, base)?.kind ?? base;

export function isKind(catalogue: Tools.Catalogue, kind: string | null | undefined, ancestor: string): boolean {
  return !!kind && (kind === ancestor || !!named(catalogue.kinds, kind)?.ancestors.includes(ancestor));
}

export const entityKinds = (catalogue: Tools.Catalogue) => catalogue.kinds.filter(({ name }) => name !== "world");

/** The kind with the most to show. */
export const richestKind = (catalogue: Tools.Catalogue) =>
  entityKinds(catalogue).toSorted((a, b) => b.members.length - a.members.length)[0]?.name ?? "entity";

/** Abstract ones too. */
export const effectsFor = (catalogue: Tools.Catalogue, kind: string) =>
  catalogue.effects.filter(({ bearer }) => isKind(catalogue, kind, bearer));

/** Those that can be applied, or with no family all of them. */
export const effectsOf = (catalogue: Tools.Catalogue, family: string | null | undefined) =>
  catalogue.effects.filter((each) => !each.abstract && (!family || each.families.includes(family)));

/** A message of the engine's for players, who know effects by their labels. */
export const withLabels = (catalogue: Tools.Catalogue, message: string) =>
  message.replace(/`([^`]*)`/g, (_, code: string) => named(catalogue.effects, code)?.label ?? code);

export const isNumeric = ({ type }: Tools.Typed) => type === "number" || type === "int";

/** Those that have one number, and so can be drawn or maximized. */
export const numericMembers = (catalogue: Tools.Catalogue, kind: string) =>
  membersOf(catalogue, kind).filter(
    (member) =>
      isNumeric(member) &&
      ["input", "stat", "pool"].includes(member.form) &&
      !member.context.some(({ required }) => required),
  );

/** The members that tell the most: derived ones, and of those the ones with the most steps. */
export const tellingMembers = (catalogue: Tools.Catalogue, kind: string) =>
  numericMembers(catalogue, kind).toSorted(
    (a, b) => Number(b.form === "stat") - Number(a.form === "stat") || b.steps.length - a.steps.length,
  );
