// Shows a sheet in Tabulator. The file's text is the only state: an edit goes there, and comes back through `show`.
import {
  EditModule,
  FormatModule,
  FrozenColumnsModule,
  InteractionModule,
  KeybindingsModule,
  ResizeColumnsModule,
  ResizeTableModule,
  SelectRangeModule,
  Tabulator,
  type CellComponent,
  type ColumnDefinition,
} from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator_simple.min.css";
import { nameColumn, widthOf, type Sheet } from "./sheet";

Tabulator.registerModule([EditModule, FormatModule, FrozenColumnsModule, InteractionModule, KeybindingsModule]);
Tabulator.registerModule([ResizeColumnsModule, ResizeTableModule, SelectRangeModule]);

/** Rows count from the top of the file, and are in the order shown. Both ends of the columns are included. */
export interface Block {
  rows: number[];
  left: number;
  right: number;
}

/** By "row column". */
export type Marks = Map<string, { severity: string; message: string }>;

interface Listeners {
  onSelect: (block: Block) => void;
  onEdit: (row: number, column: number, text: string) => void;
  onHeading: (column: number) => void;
}

type Data = Record<string, string | number>;

const isNumber = (text: string) => /^[-+]?[\d.,]+%?$/.test(text);

const placeOf = (cell: CellComponent) =>
  [Number(cell.getRow().getIndex()) - 1, Number(cell.getField().slice(1))] as const;

export class CellsView {
  private table?: Tabulator;
  private sheet?: Sheet;
  private marks: Marks = new Map();
  private active?: HTMLElement;
  private order: number[] = [];
  private shown = Promise.resolve();
  selection: Block = { rows: [0], left: 0, right: 0 };

  constructor(
    private parent: HTMLElement,
    private readOnly: boolean,
    private listeners: Listeners,
  ) {}

  destroy(): void {
    this.then(() => this.table?.destroy());
  }

  /** The rows that are shown, from this one down. */
  from(row: number): number[] {
    return this.order.slice(this.order.indexOf(row));
  }

  /** `fromTop` is for a new order, whose first rows are what is looked for. */
  show(sheet: Sheet, order: number[], fromTop: boolean): void {
    this.then(async () => {
      const old = this.sheet;
      const {
        rows: [top = 0],
        left,
      } = this.selection;
      const isReordered = order !== this.order;
      this.sheet = sheet;
      this.order = order;
      const headOf = (each: Sheet) => `${each.head} ${widthOf(each)} ${each.rows[each.head]?.text ?? ""}`;
      if (old && this.table && headOf(old) === headOf(sheet) && !isReordered) {
        const changed = this.dataOf(sheet).filter(
          ({ id }) => old.rows[Number(id) - 1]?.text !== sheet.rows[Number(id) - 1]?.text,
        );
        if (changed.length > 0) await this.table.updateData(changed);
        return;
      }
      const hadFocus = this.parent.contains(document.activeElement);
      await this.build(sheet, fromTop);
      await this.goTo(fromTop ? (order[0] ?? 0) : top, left, hadFocus);
    });
  }

  mark(marks: Marks): void {
    this.marks = marks;
    this.then(() => {
      for (const row of this.table?.getRows() ?? []) {
        if (row.getElement().isConnected)
          row
            .getCells()
            .slice(1)
            .forEach((cell) => this.markCell(cell));
      }
      this.table
        ?.getColumns()
        .slice(1)
        .forEach((column, index) => this.markElement(column.getElement(), this.sheet?.head ?? 0, index));
    });
  }

  select(row: number, column: number): void {
    this.then(() => this.goTo(row, column, true));
  }

  /** As typing over a cell does in a spreadsheet: the key that is going down lands in the emptied field. */
  typeOver(): void {
    this.cellAt(this.selection.rows[0] ?? 0, this.selection.left)?.edit();
    const field = this.parent.querySelector("input");
    if (field) field.value = "";
  }

  /** Tabulator works in steps of its own, so each task waits for those before. */
  private then(task: () => unknown): void {
    this.shown = this.shown.then(async () => {
      await task();
    });
  }

  private dataOf(sheet: Sheet): Data[] {
    const width = widthOf(sheet);
    return this.order.map((row) => {
      const cells = sheet.rows[row]?.cells ?? [];
      const data: Data = { id: row + 1 };
      for (let column = 0; column < width; ++column) data[`c${column}`] = cells[column]?.trim() ?? "";
      return data;
    });
  }

  private cellAt(row: number, column: number): CellComponent | undefined {
    const rows = this.table?.getRows() ?? [];
    const at = this.order.indexOf(Math.min(row, this.sheet?.rows.length ?? 0));
    const cells = rows[Math.max(at, 0)]?.getCells() ?? [];
    return cells[Math.min(column + 1, cells.length - 1)];
  }

  private async goTo(row: number, column: number, focus: boolean): Promise<void> {
    const cell = this.cellAt(row, column);
    if (!cell || !this.table) return;
    if (!cell.getElement().isConnected) await cell.getRow().scrollTo("center");
    this.table.getRanges()[0]?.setBounds(cell, cell);
    this.noteSelection();
    if (!focus) return;
    cell.getElement().scrollIntoView({ block: "nearest", inline: "nearest" });
    this.parent.querySelector<HTMLElement>(".tabulator-tableholder")?.focus({ preventScroll: true });
  }

  private noteSelection(): void {
    const range = this.table?.getRanges()[0];
    if (!range || !this.sheet) return;
    this.selection = {
      rows: this.order.slice(range.getTopEdge(), range.getBottomEdge() + 1),
      left: Math.max(range.getLeftEdge() - 1, 0),
      right: Math.max(range.getRightEdge() - 1, 0),
    };
    // Tabulator's own class stays on a cell that was out of sight when the selection left it.
    this.active?.classList.remove("active");
    this.active = this.cellAt(this.selection.rows[0] ?? 0, this.selection.left)?.getElement();
    this.active?.classList.add("active");
    this.listeners.onSelect(this.selection);
  }

  /** Tabulator scrolls a cell out from under the row numbers, and does not know of the names beside them. */
  private uncoverSelection(): void {
    const {
      rows: [top = 0],
      left,
      right,
    } = this.selection;
    const cell = this.cellAt(top, left)?.getElement();
    const names = cell?.parentElement?.querySelector(".names");
    if (!cell || !names || !this.sheet || left !== right || left <= nameColumn(this.sheet)) return;
    const covered = names.getBoundingClientRect().right - cell.getBoundingClientRect().left;
    if (covered > 1) this.parent.querySelector(".tabulator-tableholder")?.scrollBy(-covered, 0);
  }

  private markElement(element: HTMLElement, row: number, column: number): void {
    const { severity = "", message = "" } = this.marks.get(`${row} ${column}`) ?? {};
    element.dataset.problem = severity;
    element.title = message;
  }

  private markCell(cell: CellComponent): void {
    this.markElement(cell.getElement(), ...placeOf(cell));
  }

  private columnOf(sheet: Sheet, column: number): ColumnDefinition {
    const texts = sheet.rows.slice(sheet.head, sheet.head + 200).map(({ cells }) => cells[column]?.trim() ?? "");
    const [heading = "", ...values] = texts;
    const isNames = column === nameColumn(sheet);
    const widest = isNames ? Math.min(280, this.parent.clientWidth / 3) : 280;
    return {
      // Tabulator's own frozen columns do not go with its ranges.
      cssClass: isNames ? "names" : undefined,
      // Tabulator takes a string for HTML, so users' text goes to it as nodes.
      title: "",
      titleFormatter: () => Object.assign(document.createElement("span"), { textContent: heading }),
      formatter: (cell) => {
        this.markCell(cell);
        return Object.assign(document.createElement("span"), { textContent: String(cell.getValue()) });
      },
      field: `c${column}`,
      width: Math.min(widest, Math.max(64, 26 + 7.5 * Math.max(...texts.map(({ length }) => length)))),
      hozAlign: values.some(isNumber) && values.every((text) => !text || isNumber(text)) ? "right" : "left",
      editor: this.readOnly ? undefined : "input",
      headerDblClick: () => this.listeners.onHeading(column),
    };
  }

  private async build(sheet: Sheet, fromTop: boolean): Promise<void> {
    const holder = () => this.parent.querySelector(".tabulator-tableholder");
    const { scrollTop = 0, scrollLeft = 0 } = holder() ?? {};
    this.table?.destroy();
    this.parent.replaceChildren();
    const table = (this.table = new Tabulator(this.parent.appendChild(document.createElement("div")), {
      data: this.dataOf(sheet),
      columns: Array.from({ length: widthOf(sheet) }, (_, column) => this.columnOf(sheet, column)),
      rowHeader: { field: "id", width: 52, hozAlign: "right", frozen: true, resizable: false },
      height: "100%",
      rowHeight: 28,
      editTriggerEvent: "dblclick",
      selectableRange: 1,
      selectableRangeColumns: true,
      selectableRangeRows: true,
      ...{ selectableRangeAutoFocus: false }, // Tabulator's types lack this one.
    }));
    await new Promise<void>((built) => table.on("tableBuilt", built));
    holder()?.scrollTo(scrollLeft, fromTop ? 0 : scrollTop);
    table.on("rangeChanged", () => this.noteSelection());
    table.on("rangeChanged", () => requestAnimationFrame(() => this.uncoverSelection()));
    table.on("rangeAdded", () => this.noteSelection());
    table.on("cellEdited", (cell) => this.listeners.onEdit(...placeOf(cell), String(cell.getValue())));
    this.mark(this.marks);
  }
}
