import { computed, effect, signal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Tools } from "statwright";
import { encodeLike, lineEndOf, textOf, type Content } from "../state/content";
import { sought } from "../state/navigate";
import { editFile, files } from "../state/rules";
import { numberText } from "../ui/format";
import { Menu } from "../ui/menu";
import { Message, Prose } from "../ui/parts";
import { CellsView, type Block, type Marks } from "./cells-view";
import { plainLens, rowsThrough, type Lens } from "./lens";
import {
  cellFinder,
  clipboardCells,
  clipboardText,
  nameColumn,
  readSheet,
  rowOf,
  textOfSheet,
  widthOf,
  withCells,
  withColumns,
  type Sheet,
} from "./sheet";

const mostSteps = 100;

/** Reads and changes one file, with an undo of its own. */
class SheetFile {
  private steps: Record<"undo" | "redo", [from: Content, to: Content][]> = { undo: [], redo: [] };
  readonly content = computed(() => files.value[this.path] ?? "");
  readonly sheet = computed(() => readSheet(textOf(this.content.value), this.path));
  readonly lens = signal<Lens>(plainLens);
  private readonly shape = computed(() => `${this.sheet.value.head} ${this.sheet.value.rows.length}`);
  /** A row keeps its place while it is edited, even if it no longer matches. */
  readonly order = computed(() => (this.shape.value ? rowsThrough(this.sheet.peek(), this.lens.value) : []));

  constructor(private path: string) {}

  change(changed: (sheet: Sheet) => Sheet): void {
    const [before, sheet] = [this.content.value, this.sheet.value];
    const after = changed(sheet);
    const text = textOfSheet(after);
    if (text === textOfSheet(sheet)) return;
    // A new row must not be hidden, or sorted out of sight.
    if (after.rows.length > sheet.rows.length) this.lens.value = plainLens;
    editFile(this.path, encodeLike(before, text.replaceAll("\n", lineEndOf(before) ?? "\n")));
    this.steps = { undo: [...this.steps.undo.slice(-mostSteps), [this.content.value, before]], redo: [] };
  }

  /** Does nothing once another tab or the disk has changed the file, whose change would be lost. */
  retrace(way: "undo" | "redo"): void {
    const [from, to] = this.steps[way].pop() ?? [];
    if (from === undefined || to === undefined || textOf(from) !== textOf(this.content.value)) return;
    editFile(this.path, to);
    this.steps[way === "undo" ? "redo" : "undo"].push([to, from]);
  }
}

function cellsIn(sheet: Sheet, { rows, left, right }: Block): string[][] {
  return rows.map((row) =>
    Array.from({ length: right - left + 1 }, (_, column) => sheet.rows[row]?.cells[left + column]?.trim() ?? ""),
  );
}

const filledWith = (text: string, block: Block) => (sheet: Sheet) =>
  withCells(
    sheet,
    block.rows,
    block.left,
    cellsIn(sheet, block).map((row) => row.map(() => text)),
  );

/** One cell fills the selection. Cells that come with the sheet's own headings on top are pasted without them. */
const pasted = (text: string, block: Block, onward: number[]) => (sheet: Sheet) => {
  const cells = clipboardCells(text);
  const [first = []] = cells;
  if (cells.length === 1 && first.length === 1) return filledWith(first[0] ?? "", block)(sheet);
  const headings = sheet.rows[sheet.head]?.cells ?? [];
  const hasHeadings = cells.length > 1 && first.every((cell, at) => cell.trim() === headings[block.left + at]?.trim());
  return withCells(sheet, onward, block.left, cells.slice(Number(hasHeadings)));
};

function marksOf(sheet: Sheet, diagnostics: Tools.Diagnostic[]): Marks {
  const find = cellFinder(sheet);
  return new Map(
    diagnostics.toReversed().map((each) => {
      const message = each.hint ? `${each.message}: ${each.hint}` : each.message;
      return [find(each).join(" "), { severity: each.severity, message }];
    }),
  );
}

function LensBar({ file, column }: { file: SheetFile; column: number }) {
  const { rows, head } = file.sheet.value;
  const lens = file.lens.value;
  const headingOf = (at: number) => rows[head]?.cells[at]?.trim() ?? "";
  const sortBy = (sort: Lens["sort"]) => () => (file.lens.value = { ...lens, sort });
  return (
    <div class="row wrap lens-bar">
      <input
        type="search"
        aria-label="Find rows"
        placeholder="Find rows"
        value={lens.query}
        onInput={({ currentTarget }) => (file.lens.value = { ...lens, query: currentTarget.value })}
      />
      <span class="hint grow" role="status">
        {lens.query && `${numberText(file.order.value.length - 1)} of ${numberText(rows.length - head - 1)} rows. `}
        {lens.sort && `Shown by ${headingOf(lens.sort.column)}; the file keeps its order.`}
      </span>
      <Menu label="Sort">
        <button onClick={sortBy({ column, descending: false })}>Lowest {headingOf(column)} first</button>
        <button onClick={sortBy({ column, descending: true })}>Highest {headingOf(column)} first</button>
        <button disabled={!lens.sort} onClick={sortBy(undefined)}>
          As in the file
        </button>
      </Menu>
    </div>
  );
}

interface Props {
  path: string;
  readOnly: boolean;
  /** Left out while the engine has yet to see this text. */
  diagnostics?: Tools.Diagnostic[];
}

export default function SheetEditor({ path, readOnly, diagnostics }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<CellsView>(undefined);
  const file = useMemo(() => new SheetFile(path), [path]);
  const [block, setBlock] = useState<Block>({ rows: [0], left: 0, right: 0 });
  const [marks, setMarks] = useState<Marks>(new Map());
  const sheet = file.sheet.value;

  useEffect(() => {
    const element = parent.current;
    if (!element) return;
    const change = (changed: (sheet: Sheet) => Sheet) => readOnly || file.change(changed);
    const made = (view.current = new CellsView(element, readOnly, {
      onSelect: setBlock,
      onEdit: (row, column, text) => change((now) => withCells(now, [row], column, [[text]])),
      onHeading(column) {
        const { rows, head } = file.sheet.value;
        const heading = readOnly ? null : prompt("Heading", rows[head]?.cells[column]);
        if (heading !== null) change((now) => withCells(now, [now.head], column, [[heading]]));
      },
    }));
    let lens = file.lens.peek();
    const stop = effect(() => {
      made.show(file.sheet.value, file.order.value, file.lens.value !== lens && file.lens.value !== plainLens);
      lens = file.lens.value;
    });
    const onward = () => made.from(made.selection.rows[0] ?? 0);

    const control = new AbortController();
    const options = { signal: control.signal, capture: true };
    const isOnCells = () => element.contains(document.activeElement) && !element.querySelector("input");
    const onClipboard = (event: ClipboardEvent) => {
      if (!isOnCells() || !event.clipboardData) return;
      event.preventDefault();
      if (event.type === "paste")
        return change(pasted(event.clipboardData.getData("text/plain"), made.selection, onward()));
      event.clipboardData.setData("text/plain", clipboardText(cellsIn(file.sheet.value, made.selection)));
      if (event.type === "cut") change(filledWith("", made.selection));
    };
    for (const name of ["copy", "cut", "paste"] as const) document.addEventListener(name, onClipboard, options);
    const onKey = (event: KeyboardEvent) => {
      const { key, shiftKey } = event;
      const { left } = made.selection;
      if (!isOnCells()) {
        const [top = 0, next = top + 1] = onward();
        if (key === "Enter") setTimeout(() => made.select(next, left));
      } else if (event.ctrlKey || event.metaKey) {
        if (/^[zy]$/i.test(key)) file.retrace(/y/i.test(key) || shiftKey ? "redo" : "undo");
      } else if (key === "Delete" || key === "Backspace") change(filledWith("", made.selection));
      else if (key === "Escape") element.parentElement?.querySelector("input")?.focus();
      else if (key.length === 1) made.typeOver();
    };
    element.addEventListener("keydown", onKey, options);
    return () => {
      control.abort();
      stop();
      made.destroy();
    };
  }, [file, readOnly]);

  useEffect(() => {
    if (!diagnostics) return;
    const found = marksOf(
      file.sheet.peek(),
      diagnostics.filter((each) => each.file === path && each.line > 0),
    );
    setMarks(found);
    view.current?.mark(found);
  }, [diagnostics, file, path, readOnly]);

  const place = sought.value;
  useEffect(() => {
    if (place?.file !== path) return;
    file.lens.value = plainLens;
    view.current?.select(...cellFinder(file.sheet.peek())(place));
    sought.value = undefined;
  }, [place, file, path]);

  const { rows: selected, left, right } = block;
  const [top = 0] = selected;
  const { rows, head } = sheet;
  const mark = marks.get(`${top} ${left}`);
  const insertRow = () =>
    file.change((now) => ({
      ...now,
      rows: now.rows.toSpliced(top, 0, rowOf(now, new Array<string>(widthOf(now)).fill(""))),
    }));
  const deleteRows = () => {
    const gone = new Set(selected);
    file.change((now) => ({ ...now, rows: now.rows.filter((_, row) => !gone.has(row)) }));
  };
  const addColumn = () => {
    const heading = prompt("Heading of the new column")?.trim();
    if (heading) file.change((now) => withColumns(now, widthOf(now), 0, [heading]));
  };
  const actions = {
    "Insert row": insertRow,
    [selected.length > 1 ? "Delete rows" : "Delete row"]: deleteRows,
    "Add column…": addColumn,
    [right > left ? "Delete columns" : "Delete column"]: () =>
      file.change((now) => withColumns(now, left, right - left + 1, [])),
    "Undo edit": () => file.retrace("undo"),
  };

  if (!sheet.isSound)
    return <Message tone="warn">The quotes in this sheet are not plain enough for a grid. Edit it as text.</Message>;
  return (
    <div class="sheet-editor">
      <div class="row wrap">
        <label class="row grow cell-bar">
          <span class="hint">
            {[rows[top]?.cells[nameColumn(sheet)], rows[head]?.cells[left]].filter(Boolean).join(" · ")}
          </span>
          <input
            key={`${top} ${left}`}
            type="text"
            aria-label="Cell"
            readOnly={readOnly}
            spellcheck={false}
            autocapitalize="off"
            value={rows[top]?.cells[left]?.trim() ?? ""}
            onChange={({ currentTarget }) => file.change((now) => withCells(now, [top], left, [[currentTarget.value]]))}
          />
        </label>
        <Menu label="Edit">
          {Object.entries(actions).map(([label, act]) => (
            <button key={label} disabled={readOnly} onClick={act}>
              {label}
            </button>
          ))}
        </Menu>
      </div>
      <LensBar file={file} column={left} />
      <div class="editor cells" ref={parent} />
      {mark && (
        <Message tone={mark.severity === "error" ? "loss" : "warn"}>
          <Prose text={mark.message} />
        </Message>
      )}
    </div>
  );
}
