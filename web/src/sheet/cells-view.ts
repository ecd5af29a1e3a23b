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
import { widthOf, type Sheet } from "./sheet";

Tabulator.registerModule([EditModule, FormatModule, FrozenColumnsModule, InteractionModule, KeybindingsModule]);
Tabulator.registerModule([ResizeColumnsModule, ResizeTableModule, SelectRangeModule]);

/** Rows count from the top of the file, and both ends are included. */
export interface Block {
  top: number;
  left: number;
  bottom: number;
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
  private shown = Promise.resolve();
  selection: Block = { top: 0, left: 0, bottom: 0, right: 0 };

  constructor(
    private parent: HTMLElement,
    private readOnly: boolean,
    private listeners: Listeners,
  ) {}

  destroy(): void {
    this.then(() => this.table?.destroy());
  }

  show(sheet: Sheet): void {
    this.then(async () => {
      const old = this.sheet;
      const { top, left } = this.selection;
      this.sheet = sheet;
      const headOf = (each: Sheet) => `${each.head} ${widthOf(each)} ${each.rows[each.head]?.text ?? ""}`;
      if (old && this.table && headOf(old) === headOf(sheet) && old.rows.length === sheet.rows.length) {
        const changed = this.dataOf(sheet).filter(
          ({ id }) => old.rows[Number(id) - 1]?.text !== sheet.rows[Number(id) - 1]?.text,
        );
        if (changed.length > 0) await this.table.updateData(changed);
        return;
      }
      const hadFocus = this.parent.contains(document.activeElement);
      await this.build(sheet);
      await this.goTo(top, left, hadFocus);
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
    this.cellAt(this.selection.top, this.selection.left)?.edit();
    const field = this.parent.querySelector("input");
    if (field) field.value = "";
  }

  /** Tabulator works in steps of its own, so each task waits for those before. */
  private then(task: () => unknown): void {
    this.shown = this.shown.then(async () => {
      await task();
    });
  }

  /** With a blank row at the end, to type a new one into. */
  private dataOf(sheet: Sheet): Data[] {
    const width = widthOf(sheet);
    return [...sheet.rows, { cells: [] }].slice(sheet.head + 1).map(({ cells }, index) => {
      const data: Data = { id: sheet.head + index + 2 };
      for (let column = 0; column < width; ++column) data[`c${column}`] = cells[column]?.trim() ?? "";
      return data;
    });
  }

  private cellAt(row: number, column: number): CellComponent | undefined {
    const rows = this.table?.getRows() ?? [];
    const cells = rows[Math.min(Math.max(row - (this.sheet?.head ?? 0) - 1, 0), rows.length - 1)]?.getCells() ?? [];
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
    const first = this.sheet.head + 1;
    this.selection = {
      top: first + range.getTopEdge(),
      bottom: first + range.getBottomEdge(),
      left: Math.max(range.getLeftEdge() - 1, 0),
      right: Math.max(range.getRightEdge() - 1, 0),
    };
    this.listeners.onSelect(this.selection);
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
    return {
      // Tabulator takes a string for HTML, so users' text goes to it as nodes.
      title: "",
      titleFormatter: () => Object.assign(document.createElement("span"), { textContent: heading }),
      formatter: (cell) => {
        this.markCell(cell);
        return Object.assign(document.createElement("span"), { textContent: String(cell.getValue()) });
      },
      field: `c${column}`,
      width: Math.min(280, Math.max(64, 26 + 7.5 * Math.max(...texts.map(({ length }) => length)))),
      hozAlign: values.some(isNumber) && values.every((text) => !text || isNumber(text)) ? "right" : "left",
      editor: this.readOnly ? undefined : "input",
      headerDblClick: () => this.listeners.onHeading(column),
    };
  }

  private async build(sheet: Sheet): Promise<void> {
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
    holder()?.scrollTo(scrollLeft, scrollTop);
    table.on("rangeChanged", () => this.noteSelection());
    table.on("rangeAdded", () => this.noteSelection());
    table.on("cellEdited", (cell) => this.listeners.onEdit(...placeOf(cell), String(cell.getValue())));
    this.mark(this.marks);
  }
}
