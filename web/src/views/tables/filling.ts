// Works a table out in pieces, on every core. It lives outside its view, so that it goes on while others are open.
import { signal } from "@preact/signals";
import type { Tools } from "statwright";
import { ask, errorsOf } from "../../engine/ask";
import { Lane } from "../../engine/lane";
import { messageOf } from "../../state/notices";
import { whoOf } from "../../state/who";
import type { Character, Worn } from "../../state/work";
import { wearing, wornBy } from "../../state/worn";

export interface Question {
  /** Without the character. */
  request: Omit<Tools.Request<"table">, "who" | "column"> & { column: string[] };
  character: Character;
}

export interface Filling {
  project: string;
  /** The question, as JSON. */
  key: string;
  /** Rows that are not worked out yet are missing. */
  table?: Tools.Table;
  /** The formulas of that table's columns. */
  columns: string[];
  /** The character in it, and what was taken off to make room for the axes' effects. */
  character: Character;
  takenOff: Worn[];
  done: number;
  total: number;
  errors: Tools.Diagnostic[];
  failure?: string;
  /** While it runs. */
  cancel?: () => void;
}

export const filling = signal<Filling | undefined>(undefined);

const lanes = Array.from({ length: navigator.hardwareConcurrency || 1 }, () => new Lane());

/** A table that takes less than this is not worth starting more engines for. It is also the least that a piece takes. */
const quickMs = 300;

/** Each piece's errors name its own rows, so those of one place count as one. */
const distinct = (errors: Tools.Diagnostic[]) => [
  ...new Map(errors.toReversed().map((each) => [`${each.file}:${each.line}:${each.column}`, each])).values(),
];

async function fill(catalogue: Tools.Catalogue, question: Question, signal: AbortSignal, report: Report) {
  const piece = (character: Character, skip: number, take: number, lane?: Lane) =>
    ask({ ...question.request, ...whoOf(catalogue, character), skip, take }, { signal, lane });

  const began = performance.now();
  const outline = await piece(question.character, 0, 0, lanes[0]);
  // What each piece pays to begin with. Pieces grow until they take a few times that.
  let overheadMs = performance.now() - began;
  if (!outline.ok) return report({ table: undefined, takenOff: [], errors: errorsOf(outline) });
  const rivals = new Set(outline.axes.flatMap((axis) => axis.rivals ?? []));
  // The engine takes these off by itself. A cell's explanation needs the character without them too.
  const worn = wornBy(catalogue, question.character);
  const takenOff = worn.filter(({ name }) => rivals.has(name));
  const character = wearing(
    catalogue,
    question.character,
    worn.filter(({ name }) => !rivals.has(name)),
  );
  const total = outline.axes.reduce((size, { points }) => size * points.length, 1);
  const rows = new Array<Tools.Value[]>(total);
  let [next, done] = [0, 0];
  let errors: Tools.Diagnostic[] = [];
  const show = () =>
    report({ table: { ...outline, rows }, columns: question.request.column, character, takenOff, errors, done, total });

  let working = 0;
  const work = async (lane: Lane) => {
    ++working;
    for (let size = 1; next < total;) {
      const [skip, take] = [next, Math.min(size, Math.ceil((total - next) / working))];
      next += take;
      const start = performance.now();
      const reply = await piece(character, skip, take, lane);
      for (let row = 0; row < take; ++row) rows[skip + row] = reply.rows?.[row] ?? [];
      errors = distinct([...errors, ...errorsOf(reply)]);
      done += take;
      if (isSlow) show();
      const tookMs = performance.now() - start;
      overheadMs = Math.min(overheadMs, tookMs);
      size = Math.max(1, Math.round(size * Math.min(8, (quickMs + 4 * overheadMs) / tookMs)));
    }
  };
  let isSlow = false;
  const [first = new Lane(), ...others] = lanes;
  const alone = work(first);
  await Promise.race([alone, new Promise((wake) => setTimeout(wake, quickMs))]);
  isSlow = true;
  show();
  await Promise.all([alone, ...others.map(work)]);
}

type Report = (changes: Partial<Filling>) => void;

let running: AbortController | undefined;

export function startFilling(project: string, catalogue: Tools.Catalogue, key: string): void {
  running?.abort();
  const control = (running = new AbortController());
  const question = JSON.parse(key) as Question;
  const report: Report = (changes) => {
    if (running === control && filling.value) filling.value = { ...filling.value, ...changes };
  };
  const end = (failure?: string) => {
    report({ cancel: undefined, failure });
    if (running === control) running = undefined;
    control.abort();
  };
  // The table before stays until this one has something to show.
  const earlier = filling.peek()?.project === project ? filling.peek() : undefined;
  const { table, columns = [], character = question.character, takenOff = [] } = earlier ?? {};
  const cancel = () => {
    if (filling.value?.total === 0) report({ table: undefined });
    end("Cancelled.");
  };
  filling.value = { project, key, table, columns, character, takenOff, done: 0, total: 0, errors: [], cancel };
  fill(catalogue, question, control.signal, report).then(
    () => end(),
    (error: unknown) => end(messageOf(error)),
  );
}
