// Which rows of a sheet the grid shows, and in what order. The file stays as it is.
import type { Sheet } from "./sheet";

export interface Lens {
  query: string;
  sort?: { column: number; descending: boolean };
}

export const plainLens: Lens = { query: "" };

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A comma before three digits groups thousands, where commas part the cells. Any other is a decimal mark. */
function numberIn(cell: string, { separator }: Sheet): number {
  const plain = separator === "," ? cell.replace(/,(?=\d{3})/g, "") : cell;
  return Number(plain.replace(",", ".").replace(/%$/, "e-2"));
}

/** They end with the blank row below the last. Empty cells sort last either way, and numbers before words. */
export function rowsThrough(sheet: Sheet, { query, sort }: Lens): number[] {
  const terms = folded(query).split(/\s+/);
  const found = [...sheet.rows.entries()]
    .slice(sheet.head + 1)
    .filter(([, { text }]) => !query || terms.every((term) => folded(text).includes(term)))
    .map(([row, { cells }]) => {
      const cell = cells[sort?.column ?? 0]?.trim() ?? "";
      const number = numberIn(cell, sheet);
      return { row, cell, number, rank: cell === "" ? 2 : Number(Number.isNaN(number)) };
    });
  const sign = sort?.descending ? -1 : 1;
  if (sort)
    found.sort(
      (a, b) => a.rank - b.rank || sign * (a.rank === 0 ? a.number - b.number : collator.compare(a.cell, b.cell)),
    );
  return [...found.map(({ row }) => row), sheet.rows.length];
}
