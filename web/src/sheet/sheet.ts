// A sheet's text as rows of cells. A change rewrites only its own rows, so the rest keeps every character.
import Papa from "papaparse";

export interface Row {
  cells: string[];
  /** As it is written, without its line end. */
  text: string;
}

export interface Sheet {
  separator: string;
  rows: Row[];
  /** The row of headings. Those above it are a title. */
  head: number;
  /** Whether its quotes pair up. If not, its cells cannot be told apart. */
  isSound: boolean;
}

const filled = (cells: string[]) => cells.filter((cell) => cell.trim()).length;

const firstRows = 50;

/** The one under which most rows have the same number of cells. A decimal comma or a list misses the headings. */
function separatorOf(text: string, usual: string): string {
  const scoreOf = (delimiter: string) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: firstRows });
    const widths = data.map(({ length }) => length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((each) => each === width).length + width / 1000));
  };
  return [usual, "\t", ";", ",", "|"].reduce((best, each) => (scoreOf(each) > scoreOf(best) ? each : best));
}

/** `text` has "\n" at the end of each line. */
export function readSheet(text: string, path: string): Sheet {
  const separator = separatorOf(text, /\.tsv$/i.test(path) ? "\t" : ",");
  const rows: Row[] = [];
  let [start, isSound] = [0, true];
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: "\n",
    step({ data, errors, meta: { cursor } }) {
      if (start < text.length) rows.push({ cells: data, text: text.slice(start, cursor).replace(/\n$/, "") });
      // A quote after a space opens a cell for the engine, and not for this reader.
      isSound &&= errors.length === 0 && !data.some((cell) => /^ +"/.test(cell));
      start = cursor;
    },
  });
  const widths = rows.slice(0, firstRows).map(({ cells }) => filled(cells));
  const widest = Math.max(0, ...widths);
  const head = Math.max(
    0,
    widths.findIndex((width) => 2 * width > widest),
  );
  return { separator, rows: rows.length > 0 ? rows : [{ cells: ["name"], text: "name" }], head, isSound };
}

export const textOfSheet = ({ rows }: Sheet) => rows.map(({ text }) => `${text}\n`).join("");

export const widthOf = ({ rows, head }: Sheet) =>
  rows.slice(head).reduce((most, { cells }) => Math.max(most, cells.length), 1);

/** The column by which people know a row. */
export const nameColumn = ({ rows, head }: Sheet) =>
  Math.max(0, rows[head]?.cells.findIndex((heading) => /^\s*name\s*$/i.test(heading)) ?? 0);

export function rowOf({ separator }: Sheet, cells: string[]): Row {
  const trimmed = cells.map((cell) => cell.trim());
  return { cells: trimmed, text: Papa.unparse([trimmed], { delimiter: separator, newline: "\n" }) };
}

/** With a block of cells written into these rows, and past the last of them into the next. The sheet grows to hold it. */
export function withCells(sheet: Sheet, into: number[], left: number, block: string[][]): Sheet {
  const rows = [...sheet.rows];
  const width = sheet.rows[sheet.head]?.cells.length ?? 0;
  block.forEach((given, offset) => {
    const row = into[offset] ?? (into.at(-1) ?? 0) + offset - into.length + 1;
    const old = rows[row]?.cells ?? [];
    if (given.every((cell, column) => cell === (old[left + column] ?? "").trim())) return;
    const length = Math.max(width, old.length, left + given.length);
    rows[row] = rowOf(
      sheet,
      Array.from({ length }, (_, column) => given[column - left] ?? old[column] ?? ""),
    );
  });
  return { ...sheet, rows: Array.from(rows, (row: Row | undefined) => row ?? { cells: [""], text: "" }) };
}

/** With some columns replaced by others, which are empty but for their headings. */
export function withColumns(sheet: Sheet, left: number, removed: number, headings: string[]): Sheet {
  const rows = sheet.rows.map((row, index) => {
    if (index < sheet.head || filled(row.cells) === 0) return row;
    const cells = Array.from({ length: Math.max(left, row.cells.length) }, (_, column) => row.cells[column] ?? "");
    return rowOf(sheet, cells.toSpliced(left, removed, ...headings.map((each) => (index === sheet.head ? each : ""))));
  });
  return { ...sheet, rows };
}

/** Gives the row and column of a place in the text, whose line and column count from 1. */
export function cellFinder({ rows, separator }: Sheet): (place: { line: number; column: number }) => [number, number] {
  const lines = rows.flatMap(({ text }, row) => text.split("\n").map((_, within) => [row, within] as const));
  return ({ line, column }) => {
    const [row, within] = lines[line - 1] ?? [rows.length, 0];
    const parts = (rows[row]?.text ?? "").split("\n");
    const before = [
      ...parts.slice(0, within),
      Array.from(parts[within] ?? "")
        .slice(0, column - 1)
        .join(""),
    ].join("\n");
    return [row, (Papa.parse<string[]>(before, { delimiter: separator, newline: "\n" }).data[0]?.length ?? 1) - 1];
  };
}

/** As spreadsheets put cells on the clipboard. */
export const clipboardText = (block: string[][]) => Papa.unparse(block, { delimiter: "\t" });

export function clipboardCells(text: string): string[][] {
  const plain = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const { data, errors } = Papa.parse<string[]>(plain, { delimiter: "\t", newline: "\n" });
  return errors.length > 0 || data.length === 0 ? plain.split("\n").map((line) => line.split("\t")) : data;
}
