// A table as it is on the screen, in other programs' notations. Whatever a label holds stays text there.
import Papa from "papaparse";

/** The first row is the headings, and the first cell of each other row is its name. */
type Grid = string[][];

const flat = (text: string) => text.replace(/\s+/g, " ");

export function markdownOf([head = [], ...rows]: Grid): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => flat(cell).replace(/[\\`*_[\]<>|~&$]/g, "\\$&")).join(" | ")} |\n`;
  return `${line(head)}|${head.map((_, index) => (index > 0 ? "--:" : ":--")).join("|")}|\n${rows.map(line).join("")}`;
}

export function wikitextOf([head = [], ...rows]: Grid): string {
  const plain = (cell: string) => flat(cell).replace(/[&<>[\]{}|!'~_:]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const body = rows.map((cells) => `|-\n| ${cells.map(plain).join(" || ")}\n`).join("");
  return `{| class="wikitable sortable"\n! ${head.map(plain).join(" !! ")}\n${body}|}\n`;
}

/** Numbers are in full. A text that a spreadsheet would run as a formula gets a quote before it. */
export function csvOf(grid: (string | number)[][]): string {
  const guarded = (cell: string | number) =>
    typeof cell === "string" ? cell.replace(/(^|[;\t\n])(\s*[-+=@])/g, "$1'$2") : cell;
  return `${Papa.unparse(grid.map((row) => row.map(guarded)))}\r\n`;
}
