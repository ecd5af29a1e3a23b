// All that a person has done with one pack. It is what a reload keeps and a link holds, so it is checked when read.
// Whatever is missing takes its default, and whatever is unknown is kept.
import { isValid } from "js-base64";
import * as v from "valibot";
import type { Content } from "./content";

/** Raise it when an earlier workbench would misread the work. A key that such a one can ignore needs no new version. */
const version = 2;

/** Keeps unknown keys, but leaves them out of the type, so that a misspelt one does not compile. */
const object = v.looseObject as unknown as typeof v.object;

/** Not `v.record`, which drops names such as `prototype`. */
const byName = <T>(item: v.GenericSchema<T>) =>
  v.custom<Record<string, T>>((data) => isRecord(data) && Object.values(data).every((each) => v.is(item, each)));

export const isRecord = (data: unknown): data is Record<string, unknown> =>
  typeof data === "object" && data !== null && !Array.isArray(data);

/** A name of the user's may be one that every object inherits, such as `constructor`. */
export const at = <T>(record: Record<string, T>, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined);

/** Whether they would be stored alike. JSON leaves out a key that holds undefined, so such a key is no difference. */
export function alike(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((each, i) => alike(each, b[i]));
  return isRecord(a) && isRecord(b) && Object.keys({ ...a, ...b }).every((key) => alike(at(a, key), at(b, key)));
}

const text = (otherwise = "") => v.optional(v.string(), otherwise);
const texts = v.optional(v.array(v.string()), []);
const amount = (otherwise: number) => v.optional(v.pipe(v.number(), v.finite(), v.minValue(0)), otherwise);
const textsByName = v.optional(byName(v.string()), {});
const content = v.union([v.string(), v.strictObject({ base64: v.pipe(v.string(), v.check<string>(isValid)) })]);
const files = byName<Content>(content);
const choice = <const T extends readonly [string, ...string[]]>(choices: T) =>
  v.optional(v.picklist(choices), choices[0] as T[0]);
function part<Entries extends v.ObjectEntries>(entries: Entries) {
  const schema = object(entries);
  return v.optional(schema, {} as v.InferInput<typeof schema>);
}

export const views = ["character", "time", "odds", "tables", "best", "balance", "compare", "rules"] as const;

const worn = object({ name: v.string(), args: textsByName });

/** Values are written as in the rules language. */
const character = part({
  base: text(),
  /** Whether `base` is an entity of the save, and no kind or preset. */
  saved: v.optional(v.boolean()),
  inputs: textsByName,
  world: textsByName,
  /** The effects of the preset that are left off. */
  without: v.optional(v.array(v.string())),
  /** These come after the preset's. */
  effects: v.optional(v.array(worn), []),
});

/** The character and its questions, which one undo covers. */
const undoable = {
  revision: text(),
  variants: texts,
  character,
  time: part({ now: amount(0), span: amount(0), stats: v.optional(v.array(v.string())) }),
  odds: part({ mode: choice(["pick", "formula"]), subject: text(), args: textsByName, formula: text() }),
  table: part({ over: text(), across: text(), columns: v.optional(v.array(v.string())), trials: amount(0) }),
  best: part({
    goal: choice(["maximize", "minimize"]),
    formula: text(),
    choose: v.optional(v.array(v.string())),
    require: text(),
    spend: text(),
    atMost: amount(0),
    against: text(),
    againstGoal: choice(["maximize", "minimize"]),
    findsLosers: v.optional(v.boolean(), false),
    keepEffects: v.optional(v.boolean(), false),
  }),
  balance: part({ mode: choice(["worth", "solve"]), formula: text(), vary: texts, goals: texts }),
  compare: part({
    old: v.optional(v.string()),
    new: v.optional(v.string()),
    formulas: v.optional(v.array(v.string())),
  }),
};

const steps = v.optional(v.array(object(undoable)), []);

const schema = object({
  version: v.optional(v.picklist([1, version])),
  /** A bundled pack's name, or the title of one's own files. */
  pack: v.string(),
  /** One's own files as they were opened, and the one to start from. */
  own: v.optional(object({ files, entry: v.string() })),
  /** The files that differ from the original. */
  edits: v.optional(files, {}),
  /** While `edits` do not load, the latest that did. */
  goodEdits: v.optional(files),
  /** The path of the gettext catalogue that the rules speak, if any. */
  language: v.optional(v.string()),
  /** A player's save. */
  save: v.optional(object({ name: v.string(), content })),
  /** The key under which this browser keeps its link to a folder on the disk. */
  folder: v.optional(v.string()),
  /** A digest of the link that it came from. */
  link: v.optional(v.string()),

  ...undoable,
  /** What Undo and Redo lead to, the nearest last. */
  history: part({ undo: steps, redo: steps }),

  view: choice(views),
  explain: part({ stat: text(), context: textsByName }),
  file: text(),
});

export type Work = v.InferOutput<typeof schema>;
export type Outline = v.InferInput<typeof schema>;
export type Step = Pick<Work, keyof typeof undoable>;
export type Save = NonNullable<Work["save"]>;
export type View = Work["view"];
export type Character = Work["character"];
export type Worn = Character["effects"][number];
export type Texts = Record<string, string>;

export class NewerWork extends Error {}

/** Version 1 has no number and holds files only as text, so it needs no change. */
export function readWork(data: unknown): Work {
  if (isRecord(data) && Number(data.version) > version) throw new NewerWork();
  return { ...v.parse(schema, data), version };
}
