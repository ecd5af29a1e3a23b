// The cells of members with an index, which go by names such as "resist(fire)".
import type { Tools } from "statwright";
import { membersOf, named } from "./catalogue";
import { splitList } from "./who";
import type { Texts } from "./work";

export const wholeName = (name: string) => name.replace(/\(.*/s, "");

/** The member of that name, or the one that the cell belongs to. */
export const memberFor = (catalogue: Tools.Catalogue, kind: string, name: string) =>
  named(membersOf(catalogue, kind), wholeName(name));

export const cellName = ({ name, context }: Tools.Member, index: Texts) =>
  `${name}(${context.map((parameter) => index[parameter.name]).join(", ")})`;

/** Empty for a name that is no cell's. */
export function indexOf({ context }: Tools.Member, name: string): Texts {
  const values = splitList(name.slice(wholeName(name).length + 1, -1));
  return Object.fromEntries(context.slice(0, values.length).map(({ name }, at) => [name, values[at] ?? ""]));
}

/** A member that has no one value gives way to its cells. */
export const rowsOf = (sheet: Tools.Sheet) =>
  sheet.members.flatMap((member): Tools.SheetMember[] => {
    const { name, label, value, cells, others, other_cells } = member;
    if (!cells || value !== null) return [member];
    const rest = cells.length > 0 ? `the other ${other_cells}` : `all ${other_cells}`;
    return others ? [...cells, { ...others, name, label: `${label} (${rest})` }] : cells;
  });
