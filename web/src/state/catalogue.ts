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

/** What a character might start from: the kinds with the most to show first, each followed by one of its presets. */
export const likelyStarts = (catalogue: Tools.Catalogue) =>
  entityKinds(catalogue)
    .toSorted((a, b) => b.members.length - a.members.length)
    .flatMap(({ name }) => [name, catalogue.presets.find(({ kind }) => kind === name)?.name ?? []].flat());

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

/** More cells than this are not listed one by one. */
const mostCellsListed = 32;

/** A member with one short index gives way to its cells, each under a name such as "resist(fire)". */
export function cellsOf(catalogue: Tools.Catalogue, member: Tools.Member): Tools.Member[] {
  const [index, ...others] = member.context;
  if (!index || member.cell_count === 0 || member.cell_count > mostCellsListed || others.length > 0) return [];
  const number = (_: unknown, at: number) => ({
    name: String((index.min ?? 0) + at),
    label: String((index.min ?? 0) + at),
  });
  const values =
    index.type === "int"
      ? Array.from({ length: member.cell_count }, number)
      : named(catalogue.enums, index.of)?.members;
  return (values ?? []).map(({ name, label }) => ({
    ...member,
    name: `${member.name}(${name})`,
    label: `${member.label} (${label})`,
    context: [],
    cell_count: 0,
  }));
}

/** The members and cells that can be named as they are. */
export const plainMembers = (catalogue: Tools.Catalogue, kind: string) =>
  membersOf(catalogue, kind).flatMap((member) =>
    member.context.some(({ required }) => required) || (member.form === "input" && member.cell_count > 0)
      ? cellsOf(catalogue, member)
      : [member],
  );

/** Those that have one number, and so can be drawn or maximized. */
export const numericMembers = (catalogue: Tools.Catalogue, kind: string) =>
  plainMembers(catalogue, kind).filter(
    (member) => isNumeric(member) && ["input", "stat", "pool"].includes(member.form),
  );

export const fighters = ({ parameters }: Pick<Tools.Callable, "parameters">) =>
  parameters.filter(({ type }) => type === "entity");

/**
 * Of a contest between two, the one who has won if it gives true. Rules have no word for that, so it is read from the
 * author's own: the first, unless the description names the other.
 */
export function winnerOf(action: Tools.Named & Partial<Tools.Typed> & Pick<Tools.Callable, "parameters">) {
  const [first, second, third] = fighters(action);
  const said = `${action.name.replaceAll("_", " ")} ${action.label} ${action.doc}`;
  if (action.type !== "bool" || !second || third || !/\b(wins?|duel|fight|battle|beats|defeats)\b/i.test(said)) return;
  return action.doc.replaceAll("`", "").match(/(\w+) wins\b/)?.[1] === second.name ? second : first;
}

/** The members that tell the most: derived ones, and of those the ones with the most steps. */
export const tellingMembers = (catalogue: Tools.Catalogue, kind: string) =>
  numericMembers(catalogue, kind).toSorted(
    (a, b) => Number(b.form === "stat") - Number(a.form === "stat") || b.steps.length - a.steps.length,
  );
